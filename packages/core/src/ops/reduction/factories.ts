// Makes the definition and the public function of a reduction at once. Imports no op: see lowering.ts.
import { attr } from '../../definition/attr';
import { defineOp, kernelNameOf } from '../../definition/define-op';
import { oneOutput, type Taking } from '../../definition/slots';
import { publicOp } from '../../engine/public-op';
import type { DataType } from '../../tensor/dtype';
import { type TensorInput, toTensor } from '../../tensor/make';
import { reducedShape, resolveAxes } from '../../tensor/shape';
import type { Tensor } from '../../tensor/tensor';
import { run } from '../lowering';

/** One axis or several, counted from either end. None means all of them. */
export type Axes = number | readonly number[] | null;

export type ReductionOp = <T extends Tensor>(x: TensorInput, axis?: Axes, keepDims?: boolean) => T;

/** `dy` and `y` have a size of 1 along `axes`. `complex` and `decompose` may keep those axes or drop them. */
interface Reduction {
  takes: Taking;
  /** The result's dtype from that of `x`, which it keeps unless this is given. */
  gives?: (dtype: DataType) => DataType;
  /** The attribute that holds the axes. */
  axesAttr?: string;
  /** Without one, the flow is blocked. */
  gradient?: (dy: Tensor, x: Tensor, axes: number[], y: Tensor) => Tensor;
  complex?: (z: Tensor, axes: number[]) => Tensor;
  decompose?: (x: Tensor, axes: number[]) => Tensor;
}

type Attrs = Record<string, unknown>;
type Rule = (inputs: { x: Tensor }, attrs: Attrs) => Tensor;

export function reductionOp(name: string, reduction: Reduction): ReductionOp {
  const { takes, gives, axesAttr = 'axis', gradient, complex, decompose } = reduction;
  const axesOf = (rank: number, attrs: Attrs): number[] => resolveAxes(attrs[axesAttr] as Axes, rank);
  const lowered = (rule: Reduction['complex']): Rule | undefined =>
    rule &&
    (({ x }, attrs) => {
      const axes = axesOf(x.rank, attrs);
      return run('Reshape', { x: rule(x, axes) }, { shape: reducedShape(x.shape, axes, !!attrs.keepDims) });
    });

  const definition = defineOp({
    name: kernelNameOf(name),
    inputs: { x: takes },
    outputs: oneOutput,
    attrs: { [axesAttr]: attr.intOrInts().optional(), keepDims: attr.bool().default(false) },
    infer: ({ x: { shape, dtype } }, attrs) => ({
      shape: reducedShape(shape, axesOf(shape.length, attrs), !!attrs.keepDims),
      dtype: gives ? gives(dtype) : dtype,
    }),
    complex: lowered(complex),
    decompose: lowered(decompose),
    gradient: !gradient
      ? {}
      : {
          x(dy, { x, y }, attrs) {
            const axes = axesOf(x.rank, attrs);
            const shape = reducedShape(x.shape, axes, true);
            return gradient(
              run('Reshape', { x: dy }, { shape }),
              x,
              axes,
              run('Reshape', { x: y }, { shape }),
            );
          },
        },
  });
  const plainAs = takes.dtypes.length === 1 ? 'bool' : undefined;
  return publicOp(name, <T extends Tensor>(x: TensorInput, axis?: Axes, keepDims = false): T => {
    const attrs = { [axesAttr]: axis, keepDims };
    return definition.call({ x: toTensor(x, 'x', plainAs) }, attrs) as T;
  });
}
