// The module that ISOTENSOR_CUDA_DRIVER names, once it is bundled.
import type { Blas, Driver } from './driver/interfaces';
import type { Settings } from './settings';
import { StandIn } from './stand-in';

let standIn = new StandIn();

/** Puts a new machine in place of the old, for the backends that start from now on. */
export function replace(settings?: Partial<Settings>): StandIn {
  return (standIn = new StandIn(settings));
}

export const openDriver = (): Driver => standIn.openDriver();
export const openBlas = (): Blas | undefined => standIn.openBlas();
