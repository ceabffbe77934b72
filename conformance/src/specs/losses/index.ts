import type { Spec } from '../../authoring';

export const lossesSpecs: Spec[] = [];
