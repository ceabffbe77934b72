import { performance } from 'node:perf_hooks';
import { setImmediate, setTimeout } from 'node:timers';
import { CONSTANTS } from '../driver/constants';
import type { Pointer } from '../driver/driver';
import type { Context } from './context';

interface Waiter {
  readonly event: Pointer;
  readonly onReached: (() => void) | undefined;
  resolve(): void;
  reject(error: unknown): void;
}

/** A timer takes a millisecond, and 15 on Windows. So a wait begins by looking on each turn of the event loop. */
const EAGER_MILLISECONDS = process.platform === 'win32' ? 50 : 10;

/** Waits for points in the stream without blocking the event loop, and without taking a thread from its pool. */
export class Waiting {
  /** In the order of the stream. */
  private readonly waiters: Waiter[] = [];
  private readonly spareEvents: Pointer[] = [];
  private isPolling = false;
  private since = 0;

  constructor(private readonly context: Context) {}

  /** Resolves once all that is in the stream now has run. `onReached` runs first, and never after `flush`. */
  reached(onReached?: () => void): Promise<void> {
    const { context } = this;
    const event = this.spareEvents.pop() ?? context.makeEvent();
    context.check('cuEventRecord', context.enter().cuEventRecord(event, context.stream));
    return new Promise((resolve, reject) => {
      if (this.waiters.push({ event, onReached, resolve, reject }) === 1) this.since = performance.now();
      this.schedule();
    });
  }

  /** Blocks until every wait has ended, one way or the other. */
  flush(): void {
    if (this.waiters.length === 0) return;
    this.context.settle();
    while (this.waiters.length > 0) this.poll();
  }

  private schedule(): void {
    if (this.isPolling || this.waiters.length === 0) return;
    this.isPolling = true;
    const turn = (): void => {
      this.isPolling = false;
      this.poll();
      this.schedule();
    };
    if (performance.now() - this.since < EAGER_MILLISECONDS) setImmediate(turn);
    else setTimeout(turn, 1);
  }

  /** Ends the waits that are over, until it has taken a millisecond. */
  private poll(): void {
    const { context, waiters } = this;
    const start = performance.now();
    while (waiters.length > 0 && performance.now() - start < 1) {
      const { event, onReached, resolve, reject } = waiters[0];
      try {
        const result = context.enter().cuEventQuery(event);
        if (result === CONSTANTS.CUDA_ERROR_NOT_READY) return;
        context.check('cuEventQuery', result);
        onReached?.();
        resolve();
      } catch (error) {
        reject(error);
      }
      waiters.shift();
      this.spareEvents.push(event);
      this.since = performance.now();
    }
  }
}
