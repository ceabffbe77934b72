import type { Spec } from '../../authoring';
import { colourSpecs } from './colour';
import { resizeSpecs } from './resize';
import { samplingSpecs } from './sampling';
import { suppressionSpecs } from './suppression';

export const imageSpecs: Spec[] = [...colourSpecs, ...resizeSpecs, ...samplingSpecs, ...suppressionSpecs];
