import type { Spec } from '../../authoring';

export const randomSpecs: Spec[] = [];
