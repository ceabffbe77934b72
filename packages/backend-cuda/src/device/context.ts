import { fail } from '@isotensor/core/backend';
import { CONSTANTS } from '../driver/constants';
import type { Driver, Pointer, PointerOut, Result } from '../driver/driver';
import { explain, isFatal } from '../driver/errors';
import type { DeviceInfo } from './find-device';

/** What a context tells its backend. */
export interface ContextOwner {
  /** The context has failed for good. */
  lose(reason: string): void;
  /** Gives the driver back all the memory that is only cached. */
  freeCaches(): void;
}

type Destroy =
  | 'cuMemFree'
  | 'cuMemFreeHost'
  | 'cuEventDestroy'
  | 'cuModuleUnload'
  | 'cuStreamDestroy'
  | 'cuGraphExecDestroy';

const RESTART = 'If the backend does not start again, the driver needs a new process.';

/**
 * Our share of a GPU: one stream in its primary context, which cuBLAS and other threads use too. Since that may
 * outlive us, this keeps a list of all that we made in it.
 */
export class Context {
  readonly stream: Pointer;
  private readonly handle: Pointer;
  private readonly made = new Map<Pointer, Destroy>();
  private readonly answer: PointerOut = new BigUint64Array(1);
  private isBroken = false;
  private sparesCaches = false;
  isDisposed = false;

  constructor(
    readonly driver: Driver,
    readonly device: DeviceInfo,
    private readonly owner: ContextOwner,
  ) {
    this.check('cuDevicePrimaryCtxRetain', driver.cuDevicePrimaryCtxRetain(this.answer, device.handle));
    this.handle = Number(this.answer[0]);
    try {
      this.stream = this.make('cuStreamCreate', 'cuStreamDestroy', (stream) =>
        driver.cuStreamCreate(stream, CONSTANTS.CU_STREAM_NON_BLOCKING),
      );
    } catch (error) {
      this.checkCleanUp('cuDevicePrimaryCtxRelease', driver.cuDevicePrimaryCtxRelease(device.handle));
      throw error;
    }
  }

  /** The driver, with this context current. Other code on this thread may have changed that since the last call. */
  enter(): Driver {
    this.checkOpen();
    this.check('cuCtxSetCurrent', this.driver.cuCtxSetCurrent(this.handle));
    return this.driver;
  }

  /** Pinned memory is freed with the context, so this comes before any write to it. */
  checkOpen(): void {
    if (this.isDisposed) fail("the backend 'cuda' has been disposed of.");
  }

  check(call: string, result: Result): void {
    if (result === CONSTANTS.CUDA_SUCCESS) return;
    if (!isFatal(result)) fail(explain(call, result));
    this.noteLoss(call, result);
    fail(`${explain(call, result)} The tensors on the GPU are lost. ${RESTART}`);
  }

  /** Makes a call that needs memory. If there is none, it frees the caches and tries once more. */
  withMemory(call: () => Result, outOfMemory: Result = CONSTANTS.CUDA_ERROR_OUT_OF_MEMORY): Result {
    this.enter();
    const result = call();
    if (result !== outOfMemory || this.sparesCaches) return result;
    this.owner.freeCaches();
    return call();
  }

  /** Runs `body` without freeing the caches for it: that would end a capture, and take a recording's memory. */
  sparingCaches<T>(body: () => T): T {
    this.sparesCaches = true;
    try {
      return body();
    } finally {
      this.sparesCaches = false;
    }
  }

  /** Makes something that lives until `destroy` or `dispose`. `onFailure` may throw a better error. */
  make(
    call: string,
    destroy: Destroy,
    create: (answer: PointerOut) => Result,
    onFailure?: (result: Result) => void,
  ): Pointer {
    const result = this.withMemory(() => create(this.answer));
    if (result !== CONSTANTS.CUDA_SUCCESS) onFailure?.(result);
    this.check(call, result);
    const made = Number(this.answer[0]);
    this.made.set(made, destroy);
    return made;
  }

  makeEvent(): Pointer {
    return this.make('cuEventCreate', 'cuEventDestroy', (event) =>
      this.driver.cuEventCreate(event, CONSTANTS.CU_EVENT_DISABLE_TIMING),
    );
  }

  /** Waits for the stream first, since what is queued may still use it. */
  destroy(made: Pointer): void {
    if (!this.made.has(made)) return;
    this.settle();
    this.destroyNow(made);
  }

  synchronize(): void {
    this.check('cuStreamSynchronize', this.enter().cuStreamSynchronize(this.stream));
  }

  /** As `synchronize`, for the way out: a lost context is noted, and nothing is thrown for it. */
  settle(): void {
    this.checkCleanUp('cuCtxSetCurrent', this.driver.cuCtxSetCurrent(this.handle));
    this.checkCleanUp('cuStreamSynchronize', this.driver.cuStreamSynchronize(this.stream));
  }

  memoryInfo(): { free: number; total: number } {
    const total = new BigUint64Array(1);
    this.check('cuMemGetInfo', this.enter().cuMemGetInfo(this.answer, total));
    return { free: Number(this.answer[0]), total: Number(total[0]) };
  }

  /** The last to release a primary context resets it, which is how a lost one can start again. */
  dispose(): void {
    try {
      this.settle();
      for (const made of [...this.made.keys()].reverse()) this.destroyNow(made);
    } finally {
      this.isDisposed = true;
      this.made.clear();
      this.checkCleanUp(
        'cuDevicePrimaryCtxRelease',
        this.driver.cuDevicePrimaryCtxRelease(this.device.handle),
      );
    }
  }

  private destroyNow(made: Pointer): void {
    const call = this.made.get(made) as Destroy;
    this.made.delete(made);
    this.checkCleanUp(call, this.driver[call](made));
  }

  private checkCleanUp(call: string, result: Result): void {
    if (isFatal(result)) this.noteLoss(call, result);
    if (!this.isBroken) this.check(call, result);
  }

  private noteLoss(call: string, result: Result): void {
    this.isBroken = true;
    this.owner.lose(`${explain(call, result)} ${RESTART}`);
  }
}
