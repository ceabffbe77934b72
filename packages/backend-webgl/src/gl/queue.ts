import { pause } from './pause';
import type { Program } from './programs';
import type { State } from './state';

/** A program that never lets its event loop turn must not pile commands up for ever. */
const [MAX_WAITING, MAX_WAITING_BYTES] = [2 ** 14, 2 ** 27];

/** After so many commands, those that can run do, so that the GPU need not wait for the end of a long task. */
const BATCH = 64;

interface Command {
  readonly run: () => void;
  readonly program: Program | undefined;
  readonly bytes: number;
}

/**
 * Commands, in order. One runs at once if it can. Behind a program that is still being linked they wait, so
 * that the app goes on, and all the shaders of a model's first run compile side by side. They also wait for the
 * end of the task in a context that the app uses too, whose state is then saved once for them all.
 */
export class Queue {
  /** How many commands there have been. */
  numPushed = 0;
  private waiting: Command[] = [];
  private waitingBytes = 0;
  private isWatching = false;

  constructor(private readonly state: State) {}

  /** Whether the first `count` commands have gone to the context. */
  hasRun(count: number): boolean {
    return count <= this.numPushed - this.waiting.length;
  }

  /** `run` must not throw. `bytes` is the size of the data that it holds on to. */
  push(run: () => void, program?: Program, bytes = 0): void {
    this.numPushed++;
    if (this.waiting.length === 0 && !this.state.isShared && (program?.isReady ?? true)) return run();
    this.waiting.push({ run, program, bytes });
    this.waitingBytes += bytes;
    if (this.waiting.length >= MAX_WAITING || this.waitingBytes >= MAX_WAITING_BYTES) this.flush();
    else if (this.waiting.length % BATCH === 0) this.runReady();
    if (!this.isWatching) void this.watch();
  }

  /** Runs all that waits, even if that blocks. */
  flush(): void {
    this.run(this.waiting.length);
  }

  private runReady(): void {
    const blocked = this.waiting.findIndex(({ program }) => program && !program.isReady);
    this.run(blocked < 0 ? this.waiting.length : blocked);
  }

  private run(count: number): void {
    if (count === 0) return;
    const commands = this.waiting.splice(0, count);
    for (const { bytes } of commands) this.waitingBytes -= bytes;
    this.state.during(() => {
      for (const { run } of commands) run();
    });
  }

  private async watch(): Promise<void> {
    this.isWatching = true;
    await undefined;
    for (let round = 0; this.waiting.length > 0; round++) {
      this.runReady();
      if (this.waiting.length > 0) await pause(round);
    }
    this.isWatching = false;
  }
}
