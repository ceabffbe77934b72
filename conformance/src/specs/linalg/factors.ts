import * as tf from '@isotensor/core';
import {
  anyZero,
  array,
  build,
  buildComplex,
  cx,
  exact,
  filled,
  indexOf,
  NdArray,
  normwise,
  sizeOf,
  spec,
} from '../../authoring';
import type { Complex, Draw, Shape, Spec } from '../../authoring';

type Vector = Complex[];

const ZERO: Complex = [0, 0];
const scaled = (v: Vector, factor: Complex): Vector => v.map((z) => cx.mul(z, factor));
const normOf = (v: Vector): number => Math.hypot(...v.flat());

/** `v` less `times` its part along the unit vector `u`. */
function lessAlong(v: Vector, u: Vector, times: number): Vector {
  const part = u.reduce((sum, [re, im], i) => cx.add(sum, cx.mul([times * re, -times * im], v[i])), ZERO);
  return v.map((z, i) => cx.sub(z, cx.mul(u[i], part)));
}

/** The columns of q and of r. */
function householder(columns: Vector[], rows: number, inner: number): Vector[][] {
  const mirrors: Vector[] = [];
  let r = columns;
  for (let j = 0; j < Math.min(rows, columns.length); j++) {
    const v = r[j].map((z, i) => (i < j ? ZERO : z));
    const [length, first] = [normOf(v), Math.hypot(...v[j])];
    if (length === 0) continue;
    v[j] = first === 0 ? [-length, 0] : cx.mul(v[j], [1 + length / first, 0]);
    const mirror = scaled(v, [1 / normOf(v), 0]);
    mirrors.unshift(mirror);
    r = r.map((column) => lessAlong(column, mirror, 2));
  }
  const unit = (j: number): Vector => Array.from({ length: rows }, (_, i) => [+(i === j), 0]);
  const q = Array.from({ length: inner }, (_, j) =>
    mirrors.reduce((v, mirror) => lessAlong(v, mirror, 2), unit(j)),
  );
  return [q, r];
}

function ofElements(
  shape: Shape,
  like: NdArray,
  element: (index: readonly number[], offset: number) => Complex,
): NdArray {
  return like.imag ? buildComplex(shape, element) : build(shape, (index, i) => element(index, i)[0]);
}

function qr(x: NdArray, fullMatrices?: boolean): NdArray[] {
  const [batch, [rows, columns]] = [x.shape.slice(0, -2), x.shape.slice(-2)];
  const inner = fullMatrices ? rows : Math.min(rows, columns);
  const factors = Array.from({ length: sizeOf(batch) }, (_, item) => {
    const column = (j: number): Vector =>
      Array.from({ length: rows }, (_, i) => x.complexAt([...indexOf(batch, item), i, j]));
    return householder(
      Array.from({ length: columns }, (_, j) => column(j)),
      rows,
      inner,
    );
  });
  return [
    [rows, inner],
    [inner, columns],
  ].map(([height, width], which) =>
    ofElements([...batch, height, width], x, (index, offset) => {
      const [i, j] = index.slice(-2);
      return factors[Math.floor(offset / (height * width))][which][j][i];
    }),
  );
}

function gramSchmidt(x: NdArray): NdArray {
  const units: Vector[] = [];
  for (let i = 0; i < x.shape[0]; i++) {
    const given = Array.from({ length: x.shape[1] }, (_, j) => x.complexAt([i, j]));
    const rest = units.reduce((v, unit) => lessAlong(v, unit, 1), given);
    units.push(scaled(rest, [1 / normOf(rest), 0]));
  }
  return ofElements(x.shape, x, ([i, j]) => units[i][j]);
}

/**
 * Matrices whose diagonal outweighs the rest. Their factors are well conditioned, and no reflection is near the
 * point where its sign turns.
 */
function drawDominant(draw: Draw, shape: Shape): NdArray {
  const x = draw.tensor(shape, { range: [-1, 1] });
  if (x.dtype === 'string') return x;
  const weight = 2 * Math.sqrt(shape[shape.length - 2] * shape[shape.length - 1]) + 1;
  const signs = draw.int(0, 255);
  const values = build(shape, (index, offset) => {
    const [i, j] = index.slice(-2);
    return Math.fround(x.values[offset] + (i !== j ? 0 : (signs >> (i % 8)) & 1 ? -weight : weight));
  });
  return new NdArray(shape, x.dtype, values.values, x.imag);
}

const matrix = filled([2, 3]);

export const factorSpecs: Spec[] = [
  spec('linalg.bandPart', {
    dtypes: ['float32', 'int32', 'bool', 'complex64'],
    args: (draw) => {
      const x = draw.tensor(draw.shape({ minRank: 2 }));
      const [lower, upper] = x.shape
        .slice(-2)
        .map((most) => draw.int(-1, Math.min(most, draw.pick(2, most))));
      return [x, draw.bool(0.2) ? array(lower, 'int32') : lower, upper];
    },
    reference: (x, numLower, upper) => {
      const lower = typeof numLower === 'number' ? numLower : numLower.values[0];
      return x.rearrange(x.shape, (index) => {
        const [i, j] = index.slice(-2);
        return (lower < 0 || i - j <= lower) && (upper < 0 || j - i <= upper) ? index : index.with(0, -1);
      });
    },
    accuracy: anyZero(exact),
    refuses: {
      'a vector': [filled([3]), 0, 0],
      'more diagonals than rows': [matrix, 3, 0],
      'more diagonals than columns': [matrix, 0, array(4, 'int32')],
      'a fraction': [matrix, 0.5, 0],
    },
    unseen: { 'more diagonals than columns': 'anything' },
    effort: 0.5,
  }),
  spec('linalg.qr', {
    dtypes: ['float32', 'complex64'],
    args: (draw) => {
      const batch = draw.shape({ maxRank: 3, budget: 3 });
      return [
        drawDominant(draw, [...batch, ...draw.sizes(2, { max: draw.forGradient ? 5 : 17 })]),
        draw.optional(draw.bool()),
      ];
    },
    reference: qr,
    accuracy: normwise(32),
    examples: [
      [
        array([
          [0, 1],
          [0, 2],
          [0, 2],
        ]),
        true,
      ],
      [
        array([
          [0, 1],
          [2, 0],
        ]),
        false,
      ],
      [
        array([
          [3 * 2 ** 100, 2 ** 100],
          [4 * 2 ** 100, 0],
        ]),
        false,
      ],
      [array([[3 * 2 ** -100], [4 * 2 ** -100]]), false],
    ],
    refuses: { 'a vector': [filled([3])] },
    effort: 0.5,
  }),
  spec('linalg.gramSchmidt', {
    dtypes: ['float32', 'complex64'],
    args: (draw) => {
      const shape = draw.sizes(2, { min: 1, max: draw.forGradient ? 5 : 17 }).sort((a, b) => a - b);
      return [drawDominant(draw, shape), draw.bool()];
    },
    call: (x, asList) =>
      asList
        ? tf.tidy(() => tf.stack(tf.linalg.gramSchmidt(tf.unstack(x) as tf.Tensor1D[])))
        : tf.linalg.gramSchmidt(x as tf.Tensor2D),
    reference: (x) => gramSchmidt(x),
    accuracy: normwise(32),
    refuses: {
      'more vectors than dimensions': [filled([3, 2]), false],
      'no vectors': [filled([0, 2]), true],
    },
    effort: 0.5,
  }),
];
