// For the sparse and ragged ops that only move their values, and fill the gaps with a default.
// Definitions call this while they load, so it reaches ops by name.
import { runKernel } from '../../engine/dispatch';
import { fail } from '../../engine/errors';
import type { NamedAttrs, NamedTensors } from '../../engine/kernel-registry';
import { fromValues } from '../../tensor/make';
import { Tensor } from '../../tensor/tensor';
import { run } from '../lowering';

export function checkDefault(defaultValue: Tensor, { dtype }: Tensor): void {
  if (defaultValue.dtype !== dtype)
    fail(`defaultValue must be ${dtype}, as values is, but is ${defaultValue.dtype}`);
}

/**
 * The gradient of the input `name`. The op runs again on the positions of its elements, with -1 for those of the
 * `other` moved input, and so shows where each element of `dy` belongs. `output` counts among the op's results.
 */
export function movedGradient(
  opName: string,
  output: number,
  name: string,
  other?: string,
): (dy: Tensor | Tensor[], saved: NamedTensors, attrs: NamedAttrs) => Tensor {
  return (dys, saved, attrs) => {
    const { shape, size } = saved[name] as Tensor;
    const inputs = {
      ...saved,
      [name]: fromValues(
        new Int32Array(size).map((_, i) => i),
        shape,
        'int32',
      ),
    };
    if (other)
      inputs[other] = run('Fill', {}, { shape: (saved[other] as Tensor).shape, value: -1, dtype: 'int32' });
    const [x, segmentIds] = [dys, runKernel(opName, inputs, attrs)].map((results) => {
      const moved = [results].flat().at(output) as Tensor;
      return run('Reshape', { x: moved }, { shape: [moved.size] });
    });
    return run(
      'Reshape',
      { x: run('UnsortedSegmentSum', { x, segmentIds }, { numSegments: size }) },
      { shape },
    );
  };
}
