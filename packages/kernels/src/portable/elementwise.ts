import type { Tensor, TensorSpec } from '@isotensor/core';
import { bufferOf, type DeviceDataType, type Shape, sizeFromShape } from '@isotensor/core/backend';
import type { Float, KernelSource, Value } from '../language';
import { Launch } from './signature';
import { Variants } from './variants';
import { asView, broadcast, merged, type View } from './view';

/** Computes a tensor on the active backend. The operands broadcast to the output's shape. */
export type Elementwise = (
  output: TensorSpec,
  operands: readonly (Tensor | View)[],
  numbers?: readonly number[],
) => Tensor;

export type ElementwiseBody = (operands: Value[], numbers: Float[], dtype: DeviceDataType) => Value;

const NO_NUMBERS: readonly number[] = [];
const [REPEATED, CONTIGUOUS] = [[0], [1]];

/**
 * A kernel that maps the elements of its operands, and some plain numbers, to an element of the output.
 * Axes that can be walked as one are merged, so most calls share the code for rank 1.
 * @example
 * const scaledSum = elementwise('scaledSum', ([a, b], [scale]) => a.add(b).mul(scale));
 * const [a, b] = [tensor([1, 2]), tensor([3, 6])];
 * scaledSum(a, [a, b], [0.5]).print(); // [2, 4]
 */
export function elementwise(name: string, body: ElementwiseBody): Elementwise {
  const variants = new Variants<KernelSource>();

  const trace = (launch: Launch, views: View[], numbers: readonly number[]): KernelSource =>
    launch.trace((signature, { at, dtype }) => {
      const operands = views.map((view) => signature.view(view).at(...at));
      return body(
        operands,
        numbers.map(() => signature.float()),
        dtype,
      );
    });

  return (output, operands, numbers = NO_NUMBERS) => {
    const flat = [sizeFromShape(output.shape)];
    const views = flatViews(operands, flat) ?? mergedViews(operands, output.shape);
    const launch = new Launch(name, variants, output, views.length > 0 ? views[0].shape : flat);
    launch.constant(numbers.length);
    for (const view of views) launch.view(view);
    for (const number of numbers) launch.number(number);
    return launch.run(launch.source ?? trace(launch, views, numbers));
  };
}

/** The usual case, made quick: each operand is a whole tensor of the output's size, or a single number. */
function flatViews(operands: readonly (Tensor | View)[], shape: Shape): View[] | undefined {
  const views: View[] = [];
  for (const operand of operands) {
    const { size, dtype } = operand as Tensor;
    if (size !== shape[0] && size !== 1) return undefined;
    const strides = size === shape[0] ? CONTIGUOUS : REPEATED;
    const dataId = bufferOf(operand as Tensor);
    views.push({ dataId, dtype: dtype as DeviceDataType, shape, strides, offset: 0 });
  }
  return views;
}

function mergedViews(operands: readonly (Tensor | View)[], shape: Shape): View[] {
  return merged(operands.map((operand) => broadcast(asView(operand), shape)));
}
