import { Fault, type Kernel } from '../machine/kernel';
import { Machine } from '../machine/machine';
import type { Settings } from '../settings';
import { Handles } from './handles';
import { HostMemory } from './host-memory';
import { Refusal, refuse, results } from './results';
import { Stream, type StreamEvent } from './stream';

const faultResults = {
  address: results.ILLEGAL_ADDRESS,
  alignment: results.MISALIGNED_ADDRESS,
  synchronisation: results.LAUNCH_FAILED,
};

/** A device's primary context, which owns all that is made in it. */
export class Context {
  holders = 0;
  /** After a kernel has failed, every call gives this result until the context is destroyed. */
  stickyResult = 0;
  readonly machine: Machine;
  readonly host = new HostMemory();
  readonly streams = new Handles<Stream>('stream');
  readonly events = new Handles<StreamEvent>('event');
  /** Each module's kernels, by name. */
  readonly modules = new Handles<Map<string, number>>('module');
  readonly kernels = new Handles<Kernel>('function');
  readonly graphs = new Handles<(() => void)[]>('graph');
  readonly executables = new Handles<(() => void)[]>('executable graph');
  private readonly defaultStream = new Stream();

  constructor(
    readonly device: number,
    private readonly settings: Settings,
  ) {
    this.machine = new Machine(settings.memoryBytes);
  }

  stream(handle: number): Stream {
    return handle === 0 ? this.defaultStream : this.streams.find(handle);
  }

  /** If the work fails, later calls tell of it, as on a real device. */
  enqueue(stream: number, work: () => void): void {
    this.stream(stream).enqueue(() => {
      if (this.stickyResult) return;
      try {
        work();
      } catch (thrown) {
        if (!(thrown instanceof Fault || thrown instanceof Refusal)) throw thrown;
        this.stickyResult = thrown instanceof Fault ? faultResults[thrown.kind] : thrown.result;
        if (thrown.message) this.settings.report(thrown.message);
      }
    });
  }

  check(): void {
    if (this.stickyResult) throw new Refusal(this.stickyResult);
  }

  wait(stream: Stream | undefined, mark?: number): void {
    if (stream?.captured) refuse('INVALID_VALUE', 'a stream cannot be waited for while it is captured');
    stream?.runUntil(mark);
    this.check();
  }

  /** The real driver waits for the whole device before it frees memory or code. */
  waitForAll(): void {
    for (const stream of [this.defaultStream, ...this.streams.values()]) this.wait(stream);
  }
}
