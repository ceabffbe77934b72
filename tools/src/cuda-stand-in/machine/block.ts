import { Fault, type Kernel, type Wait } from './kernel';
import * as at from './layout';
import { has, LANES } from './warp';

const STATES = at.STATES / 4;
const CLOCK = at.CLOCK / 4;
const LATEST_CLOCK = 2 ** 30;

/** Runs the threads from `first` to before `end` that are ready, each until it waits or exits. */
export type RunThreads = (first: number, end: number) => void;

/** Takes the threads of a block in turns. Each warp goes as far as it can before the next starts. */
export class BlockScheduler {
  private readonly warpsMeet: boolean;

  constructor(
    private readonly words: Int32Array,
    private readonly kernel: Kernel,
    private readonly runThreads: RunThreads,
  ) {
    this.warpsMeet = kernel.waits.some((wait) => wait && wait.meeting !== 'block barrier');
  }

  run(threads: number): void {
    this.words.fill(0, STATES, STATES + threads);
    do {
      this.passBarrier();
      if (!this.warpsMeet) this.runThreads(0, threads);
      else
        for (let first = 0; first < threads; first += LANES)
          this.runWarp(first, Math.min(LANES, threads - first));
    } while (this.releaseBlock(threads));
  }

  private passBarrier(): void {
    const { words } = this;
    if (words[CLOCK] > LATEST_CLOCK) {
      words.fill(0, (at.SHARED + at.LAST_WRITE) / 4, (at.SHARED + at.LAST_READ + at.SHARED_BYTES) / 4);
      words[CLOCK] = 0;
    }
    words[at.BARRIER_CLOCK / 4] = words[CLOCK] += at.TICK;
  }

  private waitOf(state: number): Wait | undefined {
    return state < at.EXITED ? this.kernel.waits[~state - 1] : undefined;
  }

  private maskOf(thread: number): number {
    return this.words[(at.RECORDS + thread * at.RECORD_BYTES + at.GIVEN) / 4];
  }

  /** Whether the threads were all at one barrier, rather than all done. */
  private releaseBlock(threads: number): boolean {
    const { words } = this;
    const state = words[STATES];
    for (let thread = 1; thread < threads; thread++)
      if (words[STATES + thread] !== state)
        throw state === at.EXITED ? this.apart(thread, 0) : this.apart(0, thread);
    if (state === at.EXITED) return false;
    words.fill(~state, STATES, STATES + threads);
    return true;
  }

  private runWarp(first: number, lanes: number): void {
    do this.runThreads(first, first + lanes);
    while (this.releaseLanes(first, lanes));
  }

  /** Carries out one instruction that all its members have reached. False if no lane waits for its warp. */
  private releaseLanes(first: number, lanes: number): boolean {
    const { words } = this;
    let stuck: [waiting: number, absent: number] | undefined;
    for (let lane = 0; lane < lanes; lane++) {
      const state = words[STATES + first + lane];
      const wait = this.waitOf(state);
      if (!wait || wait.meeting === 'block barrier') continue;
      const mask = this.maskOf(first + lane);
      if (!has(mask, lane))
        throw this.fault(wait, `thread ${first + lane} is not in its own mask of members`);
      if (lanes < LANES && wait.mnemonic.startsWith('mma')) throw this.fault(wait, 'needs a whole warp');
      const members = mask & (-1 >>> (LANES - lanes));
      let other = 0;
      const arrived = (thread: number): boolean =>
        words[STATES + thread] === state && this.maskOf(thread) === mask;
      while (other < lanes && (!has(members, other) || arrived(first + other))) other++;
      if (other < lanes) {
        stuck ??= [first + lane, first + other];
        continue;
      }
      if (wait.meeting === 'warp barrier') words[CLOCK] += at.TICK;
      else wait.meeting(words, (at.RECORDS + first * at.RECORD_BYTES) / 4, members);
      for (other = 0; other < lanes; other++) if (has(members, other)) words[STATES + first + other] = ~state;
      return true;
    }
    if (stuck) throw this.apart(...stuck);
    return false;
  }

  private apart(waiting: number, absent: number): Fault {
    const [here, there] = [waiting, absent].map((thread) => this.waitOf(this.words[STATES + thread]));
    const where = !there ? 'has exited' : there === here ? 'has another mask' : `waits at line ${there.line}`;
    return this.fault(
      here,
      `not all threads reach it: thread ${waiting} waits, but thread ${absent} ${where}`,
    );
  }

  private fault(wait: Wait | undefined, problem: string): Fault {
    return new Fault('synchronisation', `line ${wait?.line}: ${wait?.mnemonic}: ${problem}`);
  }
}
