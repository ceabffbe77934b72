import { Optimizer as Base, train } from '@isotensor/core';
import { es5Base } from './es5-base';

export type Optimizer = Base;
export const Optimizer = es5Base(Base);

/** Another name of `train`. */
export const OptimizerConstructors: typeof train = train;
export type OptimizerConstructors = typeof train;
