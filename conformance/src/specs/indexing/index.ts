import type { Spec } from '../../authoring';

export const indexingSpecs: Spec[] = [];
