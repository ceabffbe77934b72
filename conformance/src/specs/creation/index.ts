import type { Spec } from '../../authoring';

export const creationSpecs: Spec[] = [];
