import { keep } from '../engine/memory';
import { scalar } from '../ops/creation';
import { add, mul } from '../ops/elementwise';
import type { Scalar, Tensor } from '../tensor/tensor';
import { type Rates, RuleOptimizer, type Update } from './rule-optimizer';

/** See `train.sgd`. */
export class SGDOptimizer extends RuleOptimizer<{ learningRate: number }> {
  static override readonly className = 'SGD';
  protected static override readonly parameters = ['learningRate'];

  constructor(learningRate: number) {
    super({ learningRate }, {});
  }

  protected update(gradient: Tensor, _: Tensor[], [learningRate]: Rates): Update {
    return [mul(gradient, learningRate)];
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

  protected override rates(): number[] {
    return [this.config.learningRate, this.config.momentum];
  }

  protected update(gradient: Tensor, [previous]: Tensor[], [learningRate, momentum]: Rates): Update {
    const { useNesterov } = this.config;
    const factor = typeof momentum === 'number' ? (this.factor ?? momentum) : momentum;
    const carried = (velocity: Tensor): Tensor => add(mul(velocity, factor), gradient);
    const velocity = carried(previous);
    return [mul(useNesterov ? carried(velocity) : velocity, learningRate), velocity];
  }
}
