import type { Backend, DataId } from '@isotensor/core';
import { activeBackend, type DeviceDataType } from '@isotensor/core/backend';
import type { KernelSource } from './language';
import type { Schedules } from './schedules';

/** A backend that can run portable kernels, and so gets every built-in one from `registerKernels`. */
export interface Device extends Backend {
  /**
   * Runs a kernel over its grid, into a new buffer of `size` elements, which may be none.
   * `source` is the same object whenever the code is the same, so it can key a cache. The lists are the
   * caller's to reuse afterwards.
   */
  run(
    source: KernelSource,
    size: number,
    dtype: DeviceDataType,
    buffers: readonly DataId[],
    args: readonly number[],
  ): DataId;
  /** Its own, faster ways to solve the few problems that decide speed. */
  readonly schedules?: Partial<Schedules>;
  /** Those of its schedules that add an epilogue's `residual`. The others are never given one. */
  readonly takesResidual?: readonly (keyof Schedules)[];
  /** @internal Whether it has the schedules of `WorkgroupBackend`. */
  readonly hasWorkgroups?: boolean;
}

/** The backend that the running built-in kernel was given. A backend that wraps ours passes the inner one. */
export const kernelContext: { device: Backend | undefined } = { device: undefined };

export function currentDevice(): Device {
  const backend = kernelContext.device ?? activeBackend();
  if (!('run' in backend))
    throw new Error('This backend has no `run` method, so it cannot run portable kernels.');
  return backend as Device;
}
