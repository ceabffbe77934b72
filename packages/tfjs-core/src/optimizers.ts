import { Optimizer as Base, train } from '@isotensor/core';
import { es5Base } from './es5-base';

export type Optimizer = Base;
export const Optimizer = es5Base(Base);

/** The functions of `train`, as static methods. */
export class OptimizerConstructors {
  static adadelta = train.adadelta;
  static adagrad = train.adagrad;
  static adam = train.adam;
  static adamax = train.adamax;
  static momentum = train.momentum;
  static rmsprop = train.rmsprop;
  static sgd = train.sgd;
}
