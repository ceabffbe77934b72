import * as core from '@isotensor/core';
import { flag, ints, looseChained } from './loose-arguments';
import * as suppression from './suppression-ops';

export const image: typeof core.image = {
  ...core.image,
  ...suppression,
  resizeBilinear: looseChained(core.image.resizeBilinear, null, ints, flag, flag),
  resizeNearestNeighbor: looseChained(core.image.resizeNearestNeighbor, null, ints, flag, flag),
};

const { fft, ifft, irfft, rfft } = core;

export const spectral: Pick<typeof core, 'fft' | 'ifft' | 'irfft' | 'rfft'> = { fft, ifft, irfft, rfft };
