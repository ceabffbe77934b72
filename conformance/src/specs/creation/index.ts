import type { Spec } from '../../authoring';
import { fromValuesSpecs } from './from-values';
import { patternSpecs } from './patterns';

export const creationSpecs: Spec[] = [...fromValuesSpecs, ...patternSpecs];
