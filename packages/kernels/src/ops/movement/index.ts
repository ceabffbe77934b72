import type { Kernel } from '../../kernel';
import { broadcastArgsKernel } from './broadcast-args';
import { padKernels } from './pad';
import { pieceKernels } from './pieces';
import { stridedKernels } from './strided';

export const movementKernels: Kernel[] = [
  broadcastArgsKernel,
  ...padKernels,
  ...pieceKernels,
  ...stridedKernels,
];
