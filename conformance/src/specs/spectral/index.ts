import type { Spec } from '../../authoring';
import { signalSpecs } from './signal';
import { transformSpecs } from './transforms';

export const spectralSpecs: Spec[] = [...signalSpecs, ...transformSpecs];
