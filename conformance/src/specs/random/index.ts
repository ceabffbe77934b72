import type { Spec } from '../../authoring';
import { sampleSpecs } from './samples';

export const randomSpecs: Spec[] = [...sampleSpecs];
