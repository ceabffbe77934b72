import type { Kernel } from '../../kernel';
import { fftKernel } from './fft';

export const spectralKernels: Kernel[] = [fftKernel];
