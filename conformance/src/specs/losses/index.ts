import type { Spec } from '../../authoring';
import { lossSpecs } from './losses';

export const lossesSpecs: Spec[] = [...lossSpecs];
