import type { Spec } from '../../authoring';
import { arithmeticSpecs } from './arithmetic';
import { complexSpecs } from './complex';

export const elementwiseSpecs: Spec[] = [...arithmeticSpecs, ...complexSpecs];
