import type { Spec } from '../../authoring';

export const spectralSpecs: Spec[] = [];
