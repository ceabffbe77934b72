import type { Spec } from '../../authoring';

export const nnSpecs: Spec[] = [];
