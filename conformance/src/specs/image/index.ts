import type { Spec } from '../../authoring';

export const imageSpecs: Spec[] = [];
