import type { Spec } from '../../authoring';
import { blockSpecs } from './blocks';
import { paddingSpecs } from './padding';
import { pieceSpecs } from './pieces';
import { reorderSpecs } from './reorder';
import { sliceSpecs } from './slices';
import { viewsSpecs } from './views';

export const movementSpecs: Spec[] = [
  ...viewsSpecs,
  ...reorderSpecs,
  ...sliceSpecs,
  ...pieceSpecs,
  ...paddingSpecs,
  ...blockSpecs,
];
