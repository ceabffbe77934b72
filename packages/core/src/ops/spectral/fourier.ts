// The one transform that backends see, and the ops of TensorFlow.js that come down to it.
import { attr } from '../../definition/attr';
import { defineOp } from '../../definition/define-op';
import { oneOutput, slot, taking } from '../../definition/slots';
import { fail } from '../../engine/errors';
import type { Tensor, TensorSpec } from '../../tensor/tensor';
import { checkMinRank } from '../arguments';
import { complex, imag, real } from '../complex';
import { run } from '../lowering';
import { stack, unstack } from '../movement';

/** Fourier transforms of complex numbers, whose real parts are `x[0]` and imaginary parts `x[1]`. */
export const PlanarFFT = defineOp({
  name: 'PlanarFFT',
  inputs: { x: slot.float },
  outputs: oneOutput,
  attrs: {
    axis: attr.int().atLeast(1),
    /** Whether the exponent is positive. */
    inverse: attr.bool(),
    /** A factor of the result. */
    scale: attr.float(),
  },
  infer({ x }, { axis }) {
    if (x.shape[0] !== 2 || axis >= x.shape.length)
      fail(`[${x.shape}] is not two planes with an axis ${axis}`);
    return x;
  },
  gradient: { x: (x, _, attrs) => run('PlanarFFT', { x }, { ...attrs, inverse: !attrs.inverse }) },
});

/** Gives the lengths of the last `count` axes. */
export function lastLengths({ shape }: TensorSpec, count: number): number[] {
  return checkMinRank('input', shape, count).slice(-count);
}

/** Transforms stacked planes along an axis that is counted from the back. The inverse divides by the length. */
export function transformPlanes(x: Tensor, fromBack: number, inverse: boolean): Tensor {
  const axis = x.rank + fromBack;
  return PlanarFFT.call({ x }, { axis, inverse, scale: inverse ? 1 / x.shape[axis] : 1 });
}

export function toPlanes(z: Tensor): Tensor {
  return stack([real(z), imag(z)]);
}

export function toComplex(planes: Tensor): Tensor {
  const [re, im] = unstack(planes);
  return complex(re, im);
}

for (const name of ['FFT', 'IFFT', 'FFT2D', 'IFFT2D']) {
  const axes = name.endsWith('2D') ? [-1, -2] : [-1];
  const inverse = name.startsWith('I');
  defineOp({
    name,
    inputs: { input: taking('complex64') },
    outputs: oneOutput,
    infer({ input }) {
      lastLengths(input, axes.length);
      return input;
    },
    decompose: ({ input }) =>
      toComplex(axes.reduce((x, axis) => transformPlanes(x, axis, inverse), toPlanes(input))),
  });
}
