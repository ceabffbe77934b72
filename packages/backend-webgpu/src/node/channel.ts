import { runInThisContext } from 'node:vm';
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { RING } from '../device/commands';
import { type Answer, type Call, type Question, type Reply, SIGNAL, type WorkerSetup } from './protocol';

/** A worker that was ended from outside says nothing. One that lives has a pulse far more often than this. */
const MAX_SILENT_SECONDS = 30;

/**
 * Dawn aborts the process if Node stops its thread while it owes an answer, so each is shut down in good order
 * at the exit. Jest gives every test file its own modules and a copy of `process` that never exits.
 */
function openChannels(): Set<Channel> {
  const key = Symbol.for('isotensor.webgpu.channels');
  const host: NodeJS.Process & { [key]?: Set<Channel> } = runInThisContext('process');
  if (!host[key]) {
    host[key] = new Set();
    host.on('exit', () => host[key]?.forEach((channel) => channel.closeSync()));
  }
  return host[key];
}

/** The line to a worker. It keeps the process alive only while an answer is awaited. */
export class Channel {
  failure: string | undefined;
  /** The answer to ticket 0. */
  readonly started: Promise<Answer>;
  private readonly signals = new Int32Array(new SharedArrayBuffer(16));
  private readonly port: MessagePort;
  private readonly worker: Worker;
  private readonly waiters = new Map<number, (answer: Answer) => void>();
  private calls: Call[] = [];
  private transfer: ArrayBuffer[] = [];
  private tickets = 0;

  /** `source` is the text of a function of a `WorkerSetup`. */
  constructor(source: string, options: Pick<WorkerSetup, 'powerPreference' | 'dawnOptions'>) {
    const { port1, port2: port } = new MessageChannel();
    const setup: WorkerSetup = { port, signals: this.signals, signal: SIGNAL, ring: RING, ...options };
    this.worker = new Worker(`(${source})(require('node:worker_threads').workerData)`, {
      eval: true,
      workerData: setup,
      transferList: [port],
      // The parent's loaders and preloads would only slow the start, and the default code range is 128 MiB.
      execArgv: [],
      env: {},
      resourceLimits: { codeRangeSizeMb: 16 },
    });
    this.port = port1.on('message', (reply: Reply) => this.receive(reply));
    this.port.unref();
    this.worker.on('error', ({ message }: Error) => this.fail(`its worker stopped: ${message}`));
    this.worker.on('exit', () => {
      this.receiveAll();
      this.fail('its worker stopped');
      openChannels().delete(this);
    });
    openChannels().add(this);
    this.started = new Promise((resolve) => this.waiters.set(0, resolve));
  }

  /** Adds to the next message, which takes `arrays` away from this thread. */
  add(call: Call, ...arrays: ArrayBufferView[]): void {
    if (this.failure !== undefined) return;
    this.calls.push(call);
    for (const { buffer } of arrays) this.transfer.push(buffer as ArrayBuffer);
  }

  send(): void {
    const { calls, transfer } = this;
    [this.calls, this.transfer] = [[], []];
    this.port.postMessage(calls, transfer);
    Atomics.add(this.signals, SIGNAL.sent, 1);
    Atomics.notify(this.signals, SIGNAL.sent);
  }

  /** The answer, or `undefined` once the device has failed. */
  ask(question: Question): Promise<Answer> {
    return new Promise((resolve) => this.put(question, resolve));
  }

  askSync(question: Question): Answer {
    const answers: Answer[] = [];
    this.put(question, (answer) => answers.push(answer));
    if (!this.blockUntil(() => answers.length > 0)) this.fail('its worker has stopped answering');
    return answers[0];
  }

  close(): void {
    this.fail('the backend was removed');
  }

  closeSync(): void {
    this.fail('the process is exiting');
    this.blockUntil(() => Atomics.load(this.signals, SIGNAL.hasEnded) === 1);
  }

  private put(question: Question, resolve: (answer: Answer) => void): void {
    if (this.failure !== undefined) return resolve(undefined);
    this.waiters.set(++this.tickets, resolve);
    this.worker.ref();
    this.add(['ask', this.tickets, question]);
    this.send();
  }

  /** Gives false if the worker falls silent first. */
  private blockUntil(isDone: () => boolean): boolean {
    const { signals } = this;
    for (let silence = 0; silence < MAX_SILENT_SECONDS;) {
      const [replied, pulse] = [Atomics.load(signals, SIGNAL.replied), Atomics.load(signals, SIGNAL.pulse)];
      this.receiveAll();
      if (isDone()) return true;
      const isQuiet = Atomics.wait(signals, SIGNAL.replied, replied, 1000) === 'timed-out';
      silence = isQuiet && pulse === Atomics.load(signals, SIGNAL.pulse) ? silence + 1 : 0;
    }
    return false;
  }

  private receiveAll(): void {
    for (let next; (next = receiveMessageOnPort(this.port));) this.receive(next.message);
  }

  private receive(reply: Reply): void {
    if ('failure' in reply) return this.fail(reply.failure);
    this.waiters.get(reply.ticket)?.(reply.answer);
    this.waiters.delete(reply.ticket);
    if (this.waiters.size === 0) this.worker.unref();
  }

  private fail(reason: string): void {
    if (this.failure !== undefined) return;
    this.failure = reason;
    [this.calls, this.transfer] = [[['close']], []];
    this.send();
    for (const resolve of this.waiters.values()) resolve(undefined);
    this.waiters.clear();
    this.worker.unref();
  }
}
