import { keep } from '../engine/memory';
import { scalar } from '../ops/creation';
import { add, mul } from '../ops/elementwise';
import type { Scalar, Tensor } from '../tensor/tensor';
import { RuleOptimizer, type Update } from './rule-optimizer';

/** See `train.sgd`. */
export class SGDOptimizer extends RuleOptimizer<{ learningRate: number }> {
  static override readonly className = 'SGD';
  protected static override readonly parameters = ['learningRate'];

  constructor(learningRate: number) {
    super({ learningRate }, {});
  }

  protected update(gradient: Tensor): Update {
    return [mul(gradient, this.config.learningRate)];
  }
}

/** See `train.momentum`. */
export class MomentumOptimizer extends RuleOptimizer<{
  learningRate: number;
  momentum: number;
  useNesterov: boolean;
}> {
  static override readonly className = 'Momentum';
  protected static override readonly parameters = ['learningRate', 'momentum', 'useNesterov'];

  /** The momentum on the backend, where it waits between steps. */
  private factor: Scalar | undefined;

  constructor(learningRate: number, momentum: number, useNesterov = false) {
    super({ learningRate, momentum, useNesterov }, { momentum: 0 });
    this.setMomentum(momentum);
  }

  /** Takes effect with the next step. */
  setMomentum(momentum: number): void {
    this.configure('momentum', momentum);
    this.factor?.dispose();
    this.factor = keep(scalar(momentum));
  }

  override dispose(): void {
    super.dispose();
    this.factor?.dispose();
    this.factor = undefined;
  }

  protected update(gradient: Tensor, [previous]: Tensor[]): Update {
    const { learningRate, momentum, useNesterov } = this.config;
    const carried = (velocity: Tensor): Tensor => add(mul(velocity, this.factor ?? momentum), gradient);
    const velocity = carried(previous);
    return [mul(useNesterov ? carried(velocity) : velocity, learningRate), velocity];
  }
}
