import { type Float, select } from '../language';
import type { Activation } from '../schedules';
import { expm1, sigmoid } from './exponential';

/** The sum makes a subnormal zero where the product would, which with an infinite slope would give NaN. */
const leaky = (x: Float, slope: Float): Float => select(x.add(x).lt(0), x.mul(slope), x);

const ACTIVATIONS: Record<Activation & string, (x: Float, slope: Float) => Float> = {
  linear: (x) => x,
  relu: (x) => x.atLeast(0),
  relu6: (x) => x.clamp(0, 6),
  elu: (x) => select(x.lt(0), expm1(x), x),
  sigmoid,
  leakyrelu: leaky,
  prelu: leaky,
};

/** An activation that an op can have fused into it. `numbers` are a slope, or those of a chain. */
export function activate(activation: Activation, x: Float, ...numbers: Float[]): Float {
  return typeof activation === 'string'
    ? ACTIVATIONS[activation](x, numbers[0])
    : (activation.bind([x], numbers)() as Float);
}
