import { scalar } from '../host-tensor';
import type { Activation, Builder, Layer } from './builder';
import type { Random } from './random';

export interface ConvolutionOptions {
  size?: number;
  stride?: number;
  activation?: Activation;
  /** Scales the weights: below 1 on a residual branch, so that the sum does not grow with depth. */
  gain?: number;
}

const BIAS_DEVIATION = 0.1;

export function sequence<V>(layers: Layer<V>[]): Layer<V> {
  return (x) => layers.reduce((value, layer) => layer(value), x);
}

/** Layers with random weights, scaled so that each hands on the variance that it was given. */
export class Layers<V> {
  constructor(
    private readonly b: Builder<V>,
    private readonly random: Random,
  ) {}

  /** Each output sees all inputs, or, when `outputs` is 'depthwise', only its own. */
  convolution(inputs: number, outputs: number | 'depthwise', options: ConvolutionOptions = {}): Layer<V> {
    const { size = 3, stride = 1, activation = 'linear', gain = 1 } = options;
    const depthwise = outputs === 'depthwise';
    const fanIn = size * size * (depthwise ? 1 : inputs);
    // A rectifier drops half of the signal's energy.
    const deviation = gain * Math.sqrt((activation === 'linear' ? 1 : 2) / fanIn);
    return this.b.convolution({
      filter: this.random.tensor([size, size, inputs, depthwise ? 1 : outputs], deviation),
      bias: this.random.tensor([depthwise ? inputs : outputs], BIAS_DEVIATION),
      stride,
      depthwise,
      activation,
    });
  }

  dense(inputs: number, outputs: number): Layer<V> {
    return this.b.dense(
      this.random.tensor([inputs, outputs], 1 / Math.sqrt(inputs)),
      this.random.tensor([outputs], BIAS_DEVIATION),
    );
  }

  // The next two are made of plain ops, in the order that ONNX Runtime recognises and fuses.

  layerNorm(width: number): Layer<V> {
    const { b } = this;
    const epsilon = b.constant(scalar(1e-5));
    const scale = b.constant(this.random.tensor([width], BIAS_DEVIATION, 1));
    const offset = b.constant(this.random.tensor([width], BIAS_DEVIATION));
    return (x) => {
      const centred = b.sub(x, b.mean(x));
      const deviation = b.sqrt(b.add(b.mean(b.square(centred)), epsilon));
      return b.add(b.mul(b.div(centred, deviation), scale), offset);
    };
  }

  gelu(): Layer<V> {
    const { b } = this;
    const [root2, one, half] = [Math.SQRT2, 1, 0.5].map((value) => b.constant(scalar(value)));
    return (x) => b.mul(b.mul(x, b.add(b.erf(b.div(x, root2)), one)), half);
  }
}
