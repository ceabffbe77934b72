import type { Spec } from '../../authoring';

export const hostSpecs: Spec[] = [];
