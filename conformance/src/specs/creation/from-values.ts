import * as tf from '@isotensor/core';
import { ALL_DTYPES, anyZero, build, exact, filled, NdArray, ofStrings, sizeOf, spec } from '../../authoring';
import type { Draw, DType, Shape, Spec } from '../../authoring';

type Element = number | boolean | string;
type Nested = Element | Nested[];

const STORED = ['float32', 'int32', 'bool', 'string'] as const;

function elementsOf(x: NdArray): Element[] {
  return x.dtype === 'string' ? x.strings() : Array.from(x.values, (v) => (x.dtype === 'bool' ? v !== 0 : v));
}

function nest(elements: Element[], [length, ...rest]: Shape): Nested {
  if (length === undefined) return elements[0];
  const size = sizeOf(rest);
  return Array.from({ length }, (_, i) => nest(elements.slice(i * size, (i + 1) * size), rest));
}

function fromElements(values: Nested, shape: Shape, dtype: DType): NdArray {
  const flat = ([values] as unknown[]).flat(Infinity) as Element[];
  return dtype === 'string'
    ? ofStrings(shape, flat as string[])
    : new NdArray(shape, dtype, flat.map(Number));
}

function literal(draw: Draw, rank?: number): [values: Nested, shape: Shape] {
  const x = draw.tensor(draw.shape({ rank, budget: Math.min(draw.budget, 4000) }));
  const isFlat = x.rank > 0 && (x.size === 0 || draw.bool());
  return [isFlat ? elementsOf(x) : nest(elementsOf(x), x.shape), x.shape];
}

function shapedSpec(rank?: number): Spec {
  const ones = new Array<number>((rank ?? 1) - 1).fill(1);
  return spec(rank ? `tensor${rank}d` : 'tensor', {
    dtypes: STORED,
    args: (draw) => [...literal(draw, rank), draw.dtype],
    reference: fromElements,
    accuracy: exact,
    refuses: {
      'too few values': [
        [1, 2],
        [...ones, 3],
      ],
      'ragged arrays': [[[1, 2], [3]]],
      ...(rank && { 'another rank': [[1], [...ones, 1, 1]] }),
    },
    effort: rank ? 0.25 : 1,
  });
}

function constantSpec(op: string, value: number): Spec {
  return spec(op, {
    dtypes: ['float32', 'int32', 'bool', 'complex64'],
    args: (draw) => [draw.shape(), draw.dtype === 'float32' ? draw.optional(draw.dtype) : draw.dtype],
    reference: (shape, dtype) => filled(shape, dtype, value),
    accuracy: exact,
    edges: 'none',
    refuses: {
      'a negative size': [[-1]],
      'a fractional size': [[1.5]],
      'too many elements': [[2 ** 16, 2 ** 16]],
    },
    effort: 0.5,
  });
}

export const fromValuesSpecs: Spec[] = [
  ...[undefined, 2, 3, 4, 5, 6].map(shapedSpec),
  ...['scalar', 'tensor1d'].map((op, rank) =>
    spec(op, {
      dtypes: STORED,
      args: (draw) => [literal(draw, rank)[0], draw.dtype],
      reference: (values, dtype) => fromElements(values, Array.isArray(values) ? [values.length] : [], dtype),
      accuracy: exact,
      refuses: { 'a matrix': [[[1], [2]]] },
      effort: 0.25,
    }),
  ),
  spec('variable', {
    dtypes: ALL_DTYPES,
    args: (draw) => [draw.tensor(), draw.optional(draw.bool())],
    reference: (x) => x,
    accuracy: exact,
    gradient: false,
    refuses: { 'a plain array': [[1, 2]] },
    effort: 0.25,
  }),
  spec('fill', {
    dtypes: ALL_DTYPES,
    args: (draw) => [draw.shape(), elementsOf(draw.tensor([]))[0], draw.dtype],
    reference: (shape, value, dtype) => fromElements(value, [], dtype).broadcastTo(shape),
    accuracy: exact,
    refuses: { 'a negative size': [[-1], 0], 'a string as a number': [[1], 'a', 'float32'] },
  }),
  constantSpec('zeros', 0),
  constantSpec('ones', 1),
  spec('rand', {
    dtypes: ['float32', 'int32', 'bool'],
    args: (draw) => [draw.shape(), draw.float(-3, 3), draw.dtype],
    call: (shape, step, dtype) => {
      let calls = 0;
      return tf.rand([...shape], () => step * calls++, dtype);
    },
    reference: (shape, step, dtype) => build(shape, (_, i) => step * i, dtype),
    accuracy: anyZero(exact),
    edges: 'none',
    effort: 0.25,
  }),
];
