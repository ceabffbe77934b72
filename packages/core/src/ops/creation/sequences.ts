import { attr } from '../../definition/attr';
import { defineOp } from '../../definition/define-op';
import { oneOutput } from '../../definition/slots';
import { fail } from '../../engine/errors';
import { publicOp } from '../../engine/public-op';
import type { Tensor1D } from '../../tensor/tensor';
import { finite } from '../arguments';

/** The default step of 1 turns round where the range runs downwards. */
export function rangeStep(start: number, stop: number, step: number): number {
  return step === 1 && stop < start ? -1 : step;
}

/** Numbers a step apart. */
export const Range = defineOp({
  name: 'Range',
  inputs: {},
  outputs: oneOutput,
  attrs: {
    start: finite,
    stop: finite,
    step: finite.default(1),
    dtype: attr.oneOf(['float32', 'int32']).default('float32'),
  },
  infer(_, { start, stop, step, dtype }) {
    if (step === 0) fail('step must not be 0');
    if (dtype === 'int32' && !(Number.isInteger(start) && Number.isInteger(step))) {
      fail(`start and step must be whole numbers for int32, but are ${start} and ${step}`);
    }
    const stride = rangeStep(start, stop, step);
    const count = Math.max(0, Math.ceil((stop - start) / stride));
    if (
      dtype === 'int32' &&
      count > 0 &&
      [start, start + (count - 1) * stride].some((end) => (end | 0) !== end)
    ) {
      fail(`start and stop must keep the numbers within int32, but are ${start} and ${stop}`);
    }
    return { shape: [count], dtype };
  },
});

/**
 * The numbers from `start` up to, and without, `stop`. A step of 1 counts down if `stop` is the lower.
 * @example range(0, 9, 3).print(); // [0, 3, 6]
 */
export const range = publicOp(
  'range',
  (start: number, stop: number, step = 1, dtype: 'float32' | 'int32' = 'float32'): Tensor1D =>
    Range.call({}, { start, stop, step, dtype }) as Tensor1D,
);

/** Evenly spaced numbers between two ends. */
export const LinSpace = defineOp({
  name: 'LinSpace',
  inputs: {},
  outputs: oneOutput,
  attrs: { start: finite, stop: finite, num: attr.int().atLeast(1) },
  infer: (_, { num }) => ({ shape: [num], dtype: 'float32' }),
});

/**
 * `num` evenly spaced numbers from `start` to `stop`, with both.
 * @example linspace(0, 1, 5).print(); // [0, 0.25, 0.5, 0.75, 1]
 */
export const linspace = publicOp(
  'linspace',
  (start: number, stop: number, num: number): Tensor1D => LinSpace.call({}, { start, stop, num }) as Tensor1D,
);
