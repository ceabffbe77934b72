import { blasCalls } from './driver/blas';
import { type Calls, driverCalls } from './driver/calls';
import { Devices } from './driver/devices';
import type { Blas, Driver, Libraries, Result } from './driver/interfaces';
import { Refusal, results } from './driver/results';
import { defaultSettings, type Settings } from './settings';

type CallName = Exclude<keyof Driver, 'view'> | keyof Blas;

/** What is live in all contexts. */
export type Usage = Record<
  'contexts' | 'bytes' | 'allocations' | 'hostBlocks' | 'streams' | 'events' | 'modules' | 'graphs',
  number
>;

/** NVIDIA's driver and cuBLAS, played on the CPU, with the controls that tests need. */
export class StandIn implements Libraries {
  readonly settings: Settings;
  /** How often each function has been called. */
  readonly calls: Partial<Record<string, number>> = {};
  private readonly devices: Devices;
  private readonly driver: Driver;
  private readonly blas: Blas;
  private readonly failures = new Map<string, { result: Result; times: number }>();
  private kernelFailure: Result = 0;

  constructor(settings: Partial<Settings> = {}) {
    this.settings = { ...defaultSettings(), ...settings };
    this.devices = new Devices(this.settings);
    this.blas = this.library<Blas>(blasCalls(this.devices));
    this.driver = {
      ...this.library<Omit<Driver, 'view'>>(
        driverCalls(this.devices, this.settings, () => this.beforeKernel()),
      ),
      view: (host) => this.devices.anyContext.host.block(host),
    };
  }

  openDriver(): Driver {
    if (!this.settings.hasDriver) throw new Error('libcuda.so.1: no such file');
    return this.driver;
  }

  openBlas(): Blas | undefined {
    return this.settings.hasBlas ? this.blas : undefined;
  }

  /** Makes the next calls of a function do nothing and return this result. */
  fail(name: CallName, result: Result, times = 1): void {
    this.failures.set(name, { result, times });
  }

  /** Makes the next kernel that runs fail. Its launch succeeds, and its context is then broken for good. */
  failKernel(result: Result = results.LAUNCH_FAILED): void {
    this.kernelFailure = result;
  }

  usage(): Usage {
    const contexts = [...this.devices.contexts.values()];
    const total = (count: (context: (typeof contexts)[number]) => number): number =>
      contexts.reduce((sum, context) => sum + count(context), 0);
    return {
      contexts: contexts.length,
      bytes: total(({ machine }) => machine.heap.used),
      allocations: total(({ machine }) => machine.heap.count),
      hostBlocks: total(({ host }) => host.count),
      streams: total(({ streams }) => streams.size),
      events: total(({ events }) => events.size),
      modules: total(({ modules }) => modules.size),
      graphs: total(({ graphs, executables }) => graphs.size + executables.size),
    };
  }

  private beforeKernel(): void {
    const result = this.kernelFailure;
    this.kernelFailure = 0;
    if (result) throw new Refusal(result);
  }

  private library<Library>(calls: Calls<Library>): Library {
    const functions = Object.entries(calls as Record<string, (...args: unknown[]) => void>);
    return Object.fromEntries(
      functions.map(([name, body]) => [name, (...args: unknown[]) => this.call(name, body, args)]),
    ) as Library;
  }

  private call(name: string, body: (...args: unknown[]) => void, args: unknown[]): Result {
    this.calls[name] = (this.calls[name] ?? 0) + 1;
    const failure = this.failures.get(name);
    if (failure && failure.times-- > 0) return failure.result;
    try {
      body(...args);
      return 0;
    } catch (thrown) {
      if (!(thrown instanceof Refusal)) throw thrown;
      if (thrown.message) this.settings.report(`${name}: ${thrown.message}`);
      return thrown.result;
    }
  }
}
