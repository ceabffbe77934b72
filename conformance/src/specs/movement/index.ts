import type { Spec } from '../../authoring';
import { viewsSpecs } from './views';

export const movementSpecs: Spec[] = [...viewsSpecs];
