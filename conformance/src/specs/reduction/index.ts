import type { Spec } from '../../authoring';
import { sumSpecs } from './sum';

export const reductionSpecs: Spec[] = [...sumSpecs];
