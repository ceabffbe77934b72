// The optimizers that give each element a rate of its own.
import { abs, add, div, maximum, mul, sqrt, square, sub } from '../ops/elementwise';
import type { Tensor } from '../tensor/tensor';
import { type Rates, RuleOptimizer, type Update } from './rule-optimizer';

const EPSILON = 1e-7;

/** The next value of a moving average that keeps `decay` of its past. */
function averaged(average: Tensor, sample: Tensor, decay: number): Tensor {
  return add(mul(average, decay), mul(sample, 1 - decay));
}

function root(meanSquare: Tensor, epsilon: number): Tensor {
  return sqrt(add(meanSquare, epsilon));
}

/** See `train.adagrad`. */
export class AdagradOptimizer extends RuleOptimizer<
  Record<'learningRate' | 'initialAccumulatorValue', number>
> {
  static override readonly className = 'Adagrad';
  protected static override readonly parameters = ['learningRate', 'initialAccumulatorValue'];

  constructor(learningRate: number, initialAccumulatorValue = 0.1) {
    super({ learningRate, initialAccumulatorValue }, { accumulator: initialAccumulatorValue });
  }

  protected update(gradient: Tensor, [previous]: Tensor[], [learningRate]: Rates): Update {
    const squares = add(previous, square(gradient));
    return [div(mul(gradient, learningRate), root(squares, EPSILON)), squares];
  }
}

/** See `train.adadelta`. */
export class AdadeltaOptimizer extends RuleOptimizer<Record<'learningRate' | 'rho' | 'epsilon', number>> {
  static override readonly className = 'Adadelta';
  protected static override readonly parameters = ['learningRate', 'rho', 'epsilon'];

  constructor(learningRate = 0.001, rho = 0.95, epsilon?: number | null) {
    super({ learningRate, rho, epsilon: epsilon ?? EPSILON }, { accum_grad: 0, accum_var: 0 });
  }

  protected update(gradient: Tensor, [pastGradients, pastDeltas]: Tensor[], [learningRate]: Rates): Update {
    const { rho, epsilon } = this.config;
    const gradients = averaged(pastGradients, square(gradient), rho);
    const delta = mul(gradient, div(root(pastDeltas, epsilon), root(gradients, epsilon)));
    return [mul(delta, learningRate), gradients, averaged(pastDeltas, square(delta), rho)];
  }
}

/** See `train.rmsprop`. */
export class RMSPropOptimizer extends RuleOptimizer<
  Record<'learningRate' | 'decay' | 'momentum' | 'epsilon', number> & { centered: boolean }
> {
  static override readonly className = 'RMSProp';
  protected static override readonly parameters = [
    'learningRate',
    'decay',
    'momentum',
    'epsilon',
    'centered',
  ];

  constructor(learningRate: number, decay = 0.9, momentum = 0, epsilon?: number | null, centered = false) {
    super(
      { learningRate, decay, momentum, epsilon: epsilon ?? EPSILON, centered },
      { rms: 0, momentum: 0, ...(centered && { mg: 0 }) },
    );
  }

  protected update(
    gradient: Tensor,
    [pastSquares, pastStep, pastMean]: Tensor[],
    [learningRate]: Rates,
  ): Update {
    const { decay, momentum, epsilon, centered } = this.config;
    const squares = averaged(pastSquares, square(gradient), decay);
    const mean = centered ? [averaged(pastMean, gradient, decay)] : [];
    // Under a steady gradient, rounding can take the variance below zero.
    const spread = centered ? maximum(sub(squares, square(mean[0])), 0) : squares;
    const step = add(mul(pastStep, momentum), div(mul(gradient, learningRate), root(spread, epsilon)));
    return [step, squares, step, ...mean];
  }
}

type AdamConfig = Record<'learningRate' | 'beta1' | 'beta2' | 'epsilon', number>;

/** See `train.adam`. */
export class AdamOptimizer extends RuleOptimizer<AdamConfig> {
  static override readonly className = 'Adam';
  protected static override readonly parameters = ['learningRate', 'beta1', 'beta2', 'epsilon'];

  constructor(learningRate = 0.001, beta1 = 0.9, beta2 = 0.999, epsilon?: number | null) {
    super({ learningRate, beta1, beta2, epsilon: epsilon ?? EPSILON }, { m: 0, v: 0 });
  }

  /** Both averages began at zero. The corrections for that go into the two scalars. */
  protected override rates(): number[] {
    const { learningRate, beta1, beta2, epsilon } = this.config;
    const t = this.iterations + 1;
    const rootBias = Math.sqrt(1 - beta2 ** t);
    return [(learningRate * rootBias) / (1 - beta1 ** t), epsilon * rootBias];
  }

  protected update(gradient: Tensor, [pastMean, pastSquares]: Tensor[], [rate, epsilon]: Rates): Update {
    const { beta1, beta2 } = this.config;
    const mean = averaged(pastMean, gradient, beta1);
    const squares = averaged(pastSquares, square(gradient), beta2);
    return [div(mul(mean, rate), add(sqrt(squares), epsilon)), mean, squares];
  }
}

/** See `train.adamax`. */
export class AdamaxOptimizer extends RuleOptimizer<AdamConfig & { decay: number }> {
  static override readonly className = 'Adamax';
  protected static override readonly parameters = ['learningRate', 'beta1', 'beta2', 'epsilon', 'decay'];

  constructor(learningRate = 0.002, beta1 = 0.9, beta2 = 0.999, epsilon?: number | null, decay = 0) {
    super({ learningRate, beta1, beta2, epsilon: epsilon ?? EPSILON, decay }, { m: 0, v: 0 });
  }

  protected override rates(): number[] {
    const { learningRate, beta1, decay } = this.config;
    return [learningRate / (1 + decay * this.iterations) / (1 - beta1 ** (this.iterations + 1))];
  }

  protected update(gradient: Tensor, [pastMean, pastPeak]: Tensor[], [rate]: Rates): Update {
    const { beta1, beta2, epsilon } = this.config;
    const mean = averaged(pastMean, gradient, beta1);
    const peak = maximum(mul(pastPeak, beta2), abs(gradient));
    return [div(mul(mean, rate), add(peak, epsilon)), mean, peak];
  }
}
