import { train } from '@isotensor/core';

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
