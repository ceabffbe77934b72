// Pools in two and three dimensions, and their gradients. Imports no op: see lowering.ts.
import { attr } from '../../definition/attr';
import { defineOp, type OpDefinition } from '../../definition/define-op';
import { oneOutput, optional, slot, type Taking, taking } from '../../definition/slots';
import type { Tensor, TensorSpec } from '../../tensor/tensor';
import type { PerAxis } from '../arguments';
import { run } from '../lowering';
import {
  checkOutputShape,
  outputShapeOf,
  perAxis,
  slide,
  slidingAttrs,
  type SlidingAttrs,
  type SlidingAttrTable,
} from './sliding';

export type PoolAttrs = SlidingAttrs & { readonly filterSize: PerAxis };
type PoolAttrTable = SlidingAttrTable & { filterSize: typeof perAxis };
type Member<Inputs extends string> = OpDefinition<Record<Inputs, Taking>, typeof oneOutput, PoolAttrTable>;

export interface PoolingFamily {
  readonly max: Member<'x'>;
  readonly avg: Member<'x'>;
  readonly maxGrad: Member<'dy' | 'input' | 'output'>;
  readonly avgGrad: Member<'dy' | 'input'>;
}

export const ordered = taking('float32', 'int32');

export function poolAttrs(rank: number): PoolAttrTable {
  return { ...slidingAttrs(rank), filterSize: perAxis };
}

export function inferPool({ x }: { x: TensorSpec }, attrs: PoolAttrs): TensorSpec {
  return { shape: outputShapeOf(slide(x.shape, attrs.filterSize, attrs)), dtype: x.dtype };
}

function inferPoolGrad({ dy, input }: Record<'dy' | 'input', TensorSpec>, attrs: PoolAttrs): TensorSpec {
  checkOutputShape(slide(input.shape, attrs.filterSize, attrs), input.shape, dy.shape);
  return { shape: input.shape, dtype: 'float32' };
}

/** Where the first largest number of each window lies, after the filter is added; -1 if it has none. */
export const WindowArgMax = defineOp({
  name: 'WindowArgMax',
  inputs: { x: ordered, filter: optional(slot.float) },
  outputs: oneOutput,
  attrs: {
    ...poolAttrs(2),
    dataFormat: attr.oneOf<string>(['NHWC', 'NCHW', 'NDHWC', 'NCDHW']).default('NHWC'),
    /** What the row-major position counts through. */
    within: attr.oneOf(['batch', 'image', 'filter']),
  },
  infer: (inputs, attrs) => ({ shape: inferPool(inputs, attrs).shape, dtype: 'int32' }),
  gradient: {},
});

/** The elements at row-major positions, and 0 at -1. */
function takeFlat(x: Tensor, positions: Tensor): Tensor {
  const padded = run('PadV2', { x: run('Reshape', { x }, { shape: [x.size] }) }, { paddings: [[1, 0]] });
  const one = run('Fill', {}, { shape: [], value: 1, dtype: 'int32' });
  return run('GatherV2', { x: padded, indices: run('Add', { a: positions, b: one }) }, { axis: 0 });
}

function poolingFamily(rank: number, suffix: string): PoolingFamily {
  const shared = { outputs: oneOutput, attrs: poolAttrs(rank) };
  const family: PoolingFamily = {
    /** The largest number in each window. */
    max: defineOp({
      ...shared,
      name: `MaxPool${suffix}`,
      inputs: { x: ordered },
      infer: inferPool,
      gradient: { x: (dy, { x, y }, attrs) => family.maxGrad.call({ dy, input: x, output: y }, attrs) },
    }),
    /** The mean of each window, without its padding. */
    avg: defineOp({
      ...shared,
      name: `AvgPool${suffix}`,
      inputs: { x: slot.float },
      infer: inferPool,
      gradient: { x: (dy, { x }, attrs) => family.avgGrad.call({ dy, input: x }, attrs) },
    }),
    /** Gives the gradient of each window to its first largest number. */
    maxGrad: defineOp({
      ...shared,
      name: `MaxPool${suffix}Grad`,
      inputs: { dy: slot.float, input: ordered, output: ordered },
      infer: inferPoolGrad,
      gradient: {
        dy: (ddx, { input }, attrs) =>
          takeFlat(ddx, WindowArgMax.call({ x: input }, { ...attrs, within: 'batch' })),
      },
    }),
    /** Shares the gradient of each window among its elements. */
    avgGrad: defineOp({
      ...shared,
      name: `AvgPool${suffix}Grad`,
      inputs: { dy: slot.float, input: slot.float },
      infer: inferPoolGrad,
      gradient: { dy: (x, _, attrs) => family.avg.call({ x }, attrs) },
    }),
  };
  return family;
}

export const pool2dFamily = poolingFamily(2, '');
export const pool3dFamily = poolingFamily(3, '3D');
