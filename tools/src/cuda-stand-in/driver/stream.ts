/** A real driver's queue fills at about this depth, and the host then waits. */
const DEPTH = 1024;

/** Does its work as late as it may, so that a host that forgets to wait sees old data. */
export class Stream {
  /** How many pieces of work have been queued, and how many of them are over. */
  queued = 0;
  done = 0;
  /** While it is being captured, its work goes here, and is not done. */
  captured: (() => void)[] | undefined;
  private readonly pending: (() => void)[] = [];

  enqueue(work: () => void): void {
    if (this.captured) return void this.captured.push(work);
    this.pending.push(work);
    this.queued++;
    this.runUntil(this.queued - DEPTH);
  }

  runUntil(mark = this.queued): void {
    while (this.done < mark) {
      this.done++;
      this.pending.shift()?.();
    }
  }
}

/** Where an event was last recorded. One that never was counts as complete. */
export interface StreamEvent {
  stream?: Stream;
  mark: number;
  polls: number;
}
