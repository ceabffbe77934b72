import type { Spec } from '../../authoring';
import { raggedSpecs } from './ragged';
import { sparseSpecs } from './sparse';
import { stringSpecs } from './strings';

export const hostSpecs: Spec[] = [...raggedSpecs, ...sparseSpecs, ...stringSpecs];
