import type { Spec } from '../../authoring';
import { gatherSpecs } from './gather';
import { scatterSpecs } from './scatter';
import { selectSpecs } from './select';
import { sortSpecs } from './sort';

export const indexingSpecs: Spec[] = [...gatherSpecs, ...scatterSpecs, ...sortSpecs, ...selectSpecs];
