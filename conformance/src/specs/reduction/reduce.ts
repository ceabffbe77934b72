import {
  anyZero,
  array,
  build,
  buildComplex,
  cx,
  dotProduct,
  exact,
  filled,
  lanesOf,
  NdArray,
  pairwise,
  reduce,
  spec,
  sumAlong,
  ulpOf,
} from '../../authoring';
import type { Complex, Spec } from '../../authoring';
import { average, factors, greatest, least, NUMBERS, REAL, reductionArgs, total } from './lanes';
import type { Axis } from './lanes';

const refuses = { 'an axis out of range': [filled([2, 3]), 2], 'a fractional axis': [filled([2, 3]), 0.5] };

// Equal terms round the same way at every step, so a sum taken in order drifts far.
const LONG_SUMS: [NdArray, Axis, boolean][] = [
  [filled([200_000], 'float32', Math.fround(0.1)), undefined, false],
  [filled([40_000, 3], 'float32', Math.fround(0.1)), 0, false],
  [filled([3, 40_000], 'float32', Math.fround(0.1)), 1, false],
];

function product(x: NdArray, axis: Axis, keepDims?: boolean): NdArray {
  if (x.dtype === 'int32' || x.dtype === 'bool') {
    return reduce(x, axis, keepDims, (lane) => lane.reduce(Math.imul, 1), 'int32');
  }
  const { shape, lanes, length } = lanesOf(x, axis, keepDims);
  const { values, imag } = lanes;
  if (!imag) return reduce(x, axis, keepDims, (lane) => lane.reduce((a, b) => a * b, 1)).withScale(0, length);
  return buildComplex(shape, (_, lane) => {
    let z: Complex = [1, 0];
    for (let i = lane * length; i < (lane + 1) * length; i++) z = cx.mul(z, [values[i], imag[i]]);
    return z;
  }).withScale(0, 4 * length);
}

function extreme(
  op: string,
  choose: (lane: Float64Array) => number,
  ofNothing: Record<string, number>,
): Spec {
  return spec(op, {
    dtypes: REAL,
    args: reductionArgs,
    reference: (x, axis, keepDims) =>
      reduce(x, axis, keepDims, (lane) => (lane.length > 0 ? choose(lane) : ofNothing[x.dtype])),
    accuracy: anyZero(exact),
    computes: true,
    examples: [[filled([2, 0]), 1, false]],
    refuses,
    effort: 2,
  });
}

function truth(op: string, holds: (lane: Float64Array) => boolean): Spec {
  return spec(op, {
    dtypes: ['bool'],
    args: reductionArgs,
    reference: (x, axis, keepDims) => reduce(x, axis, keepDims, holds),
    accuracy: exact,
    refusesDtypes: ['float32', 'int32', 'complex64', 'string'],
  });
}

function argExtreme(op: string, beats: (a: number, b: number) => boolean): Spec {
  const position = (lane: Float64Array): number =>
    lane.reduce((best, x, i) => (beats(x, lane[best]) || (isNaN(lane[best]) && !isNaN(x)) ? i : best), 0);
  return spec(op, {
    dtypes: REAL,
    args: (draw) => {
      const shape = draw.shape({ minRank: 1 });
      const axis = draw.optional(draw.axis(shape.length));
      return [draw.tensor(shape.with(axis ?? 0, shape.at(axis ?? 0) || 1)), axis];
    },
    reference: (x, axis) => reduce(x, axis ?? 0, false, position, 'int32'),
    accuracy: exact,
    computes: true,
    examples: [
      [
        array([
          [NaN, -Infinity],
          [NaN, Infinity],
          [NaN, NaN],
          [-0, 0],
          [0, -0],
        ]),
        1,
      ],
      [build([9000], ([i]) => (i < 70 ? 0 : Math.sign((i % 3) - 1))), 0],
    ],
    refuses: { ...refuses, 'an empty axis': [filled([2, 0]), 1] },
    effort: 2,
  });
}

function logSumExp(lane: Float64Array): number {
  const shift = Number.isFinite(greatest(lane)) ? greatest(lane) : 0;
  return shift + Math.log(total(lane.map((x) => Math.exp(x - shift))));
}

export const reduceSpecs: Spec[] = [
  spec('sum', {
    dtypes: NUMBERS,
    args: reductionArgs,
    reference: (x, axis, keepDims) => sumAlong(x, axis, keepDims, x.dtype === 'bool' ? 'int32' : x.dtype),
    planewise: true,
    accuracy: pairwise(),
    examples: LONG_SUMS,
    refuses,
    effort: 3,
  }),
  spec('mean', {
    dtypes: NUMBERS,
    args: reductionArgs,
    reference: (x, axis, keepDims) => {
      const along = (f: (lane: Float64Array) => number): NdArray => reduce(x, axis, keepDims, f, 'float32');
      return along(average).withScale(
        along((lane) => average(lane.map(Math.abs))),
        along((lane) => lane.length),
      );
    },
    planewise: true,
    accuracy: pairwise(2),
    examples: LONG_SUMS,
    refuses,
    effort: 2,
  }),
  spec('prod', {
    dtypes: NUMBERS,
    args: (draw) => reductionArgs(draw, factors(draw, draw.shape())),
    reference: product,
    accuracy: dotProduct(),
    refuses,
    effort: 2,
  }),
  extreme('max', greatest, { float32: -Infinity, int32: -(2 ** 31), bool: 0 }),
  extreme('min', least, { float32: Infinity, int32: 2 ** 31 - 1, bool: 1 }),
  truth('all', (lane) => lane.every(Boolean)),
  truth('any', (lane) => lane.some(Boolean)),
  argExtreme('argMax', (a, b) => a > b),
  argExtreme('argMin', (a, b) => a < b),
  spec('logSumExp', {
    dtypes: REAL,
    args: reductionArgs,
    reference: (x, axis, keepDims) => reduce(x, axis, keepDims, logSumExp, 'float32').withScale(1),
    accuracy: ulpOf(48, 'the result, or of 1'),
    edges: 'all',
    examples: [
      [
        array([
          [-Infinity, -Infinity],
          [900, 901],
          [Infinity, 2],
        ]),
        1,
        false,
      ],
    ],
    refuses,
  }),
];
