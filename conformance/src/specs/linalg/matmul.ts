import * as tf from '@isotensor/core';
import {
  broadcastOffsets,
  broadcastShape,
  dotProduct,
  filled,
  NdArray,
  ofPlanes,
  scatterSums,
  spec,
  zip,
} from '../../authoring';
import type { Draw, Spec } from '../../authoring';
import { type Link, link, number } from '../elementwise/chains';

interface Operands {
  a: NdArray;
  b: NdArray;
  transposeA?: boolean;
  transposeB?: boolean;
}

function drawOperands(draw: Draw): Operands {
  const batch = draw.bool(0.4)
    ? draw.shape({ minRank: 1, maxRank: 6, budget: Math.min(8, draw.budget) })
    : [];
  const [m, k, n] = draw.sizes(3, {
    budget: draw.work / batch.reduce((a, b) => a * (b || 1), 1),
    max: draw.budget,
  });
  const [transposeA, transposeB] = [draw.optional(draw.bool()), draw.optional(draw.bool())];
  const batchOf = (): number[] => (draw.bool() ? draw.broadcastable(batch) : batch);
  const a = draw.tensor([...batchOf(), ...(transposeA ? [k, m] : [m, k])]);
  const b = draw.tensor([...batchOf(), ...(transposeB ? [n, k] : [k, n])]);
  return { a, b, transposeA, transposeB };
}

function drawMatrices(draw: Draw, m: number, k: number, n: number): Operands {
  const [transposeA, transposeB] = [draw.bool(0.3), draw.bool(0.3)];
  const [a, b] = [transposeA ? [k, m] : [m, k], transposeB ? [n, k] : [k, n]].map((shape) =>
    draw.tensor(shape),
  );
  return { a, b, transposeA, transposeB };
}

/** Every height of a register tile, with widths around those of vectors and depths around cache blocks. */
function drawTiles(draw: Draw): Operands {
  const around = (size: number): number => size + draw.int(-1, 1);
  return drawMatrices(
    draw,
    draw.int(1, 13),
    around(draw.pick(2, 9, 256, 512)),
    around(draw.pick(4, 8, 16, 32, 64, 128)),
  );
}

/** Enough work for threads: tall, wide, or past a cache block both ways. */
function drawHeavy(draw: Draw): Operands {
  const [m, k, n] = draw.pick([70, 260, 260], [1030, 130, 33], [5, 515, 1030], [1, 1030, 1030]);
  return drawMatrices(draw, m, k, n);
}

/** The sum of the products of real matrices, and of a bias. All pairs have the shapes of the first. */
function sumOfProducts(operands: Operands, pairs: NdArray[][], bias?: NdArray): NdArray {
  const { a, b, transposeA, transposeB } = operands;
  const [m, k] = transposeA ? a.shape.slice(-2).reverse() : a.shape.slice(-2);
  const n = b.shape[b.rank - (transposeB ? 2 : 1)];
  const batch = broadcastShape(a.shape.slice(0, -2), b.shape.slice(0, -2));
  const [inA, inB] = [a, b].map((x) => broadcastOffsets(x.shape.slice(0, -2), batch));
  const [rowStep, stepA] = transposeA ? [1, m] : [k, 1];
  const [columnStep, stepB] = transposeB ? [k, 1] : [1, n];
  const shape = [...batch, m, n];
  const wraps = a.dtype === 'int32';
  const scatter = (add: (offset: number, term: number) => void): void => {
    for (const [{ values: left }, { values: right }] of pairs) {
      for (let out = 0; out < inA.length * m * n; out++) {
        const matrix = Math.floor(out / (m * n));
        let i = inA[matrix] * m * k + (Math.floor(out / n) % m) * rowStep;
        let j = inB[matrix] * k * n + (out % n) * columnStep;
        for (let p = 0; p < k; p++, i += stepA, j += stepB) {
          add(out, wraps ? Math.imul(left[i], right[j]) : left[i] * right[j]);
        }
      }
    }
    bias?.broadcastTo(shape).values.forEach((term, out) => add(out, term));
  };
  return scatterSums(shape, scatter, wraps ? 'int32' : 'float32');
}

function matMul(operands: Operands, bias?: NdArray): NdArray {
  const { a, b } = operands;
  if (a.dtype !== 'complex64') return sumOfProducts(operands, [[a, b]], bias);
  const [[ar, ai], [br, bi]] = [a.planes(), b.planes()];
  return ofPlanes(
    sumOfProducts(operands, [
      [ar, br],
      [ai.map((x) => -x), bi],
    ]),
    sumOfProducts(operands, [
      [ar, bi],
      [ai, br],
    ]),
  );
}

/** The activations of the fused ops. `alpha` is the slope of `leakyrelu` and `prelu` below zero. */
const ACTIVATIONS = {
  linear: (x: number): number => x,
  relu: (x: number): number => Math.max(x, 0),
  relu6: (x: number): number => Math.min(Math.max(x, 0), 6),
  elu: (x: number): number => (x > 0 ? x : Math.expm1(x)),
  sigmoid: (x: number): number => 1 / (1 + Math.exp(-x)),
  leakyrelu: (x: number, alpha: number): number => (x < 0 ? alpha * x : x),
  prelu: (x: number, alpha: number): number => (x < 0 ? alpha * x : x),
};

/** A chain in place of an activation, and what it computes. */
const SQUEEZE = {
  links: [number(0.5), number(-3), link('Multiply', 0, 1), link('Maximum', 3, 2), link('Neg', 4)],
  apply: (x: number): number => -Math.max(x / 2, -3),
};

export interface Epilogue {
  bias?: NdArray;
  activation?: keyof typeof ACTIVATIONS;
  preluActivationWeights?: NdArray;
  leakyreluAlpha?: number;
  /** Only ever `SQUEEZE`. */
  links?: Link[];
}

/** The options of a fused op whose result has these channels and this shape. */
export function drawEpilogue(draw: Draw, channels: number, shape: readonly number[]): Epilogue {
  const activation = draw.pick(undefined, 'linear', 'relu', 'relu6', 'elu', 'sigmoid', 'leakyrelu', 'prelu');
  const operandShape = (): number[] => {
    const form = draw.pick([channels], [channels], [channels], [], undefined);
    if (form) return [...form];
    // A vector would lie along the channels, which need not be last.
    const any = draw.broadcastable(shape);
    return any.length === 1 ? [1, ...any] : any;
  };
  return {
    bias: draw.bool(0.7) ? draw.tensor(operandShape()) : undefined,
    activation,
    preluActivationWeights:
      activation === 'prelu' ? draw.tensor(operandShape(), { range: [-1, 1] }) : undefined,
    leakyreluAlpha: activation === 'leakyrelu' ? draw.float(0.01, 1) : undefined,
  };
}

/** Applies the activation to sums that already hold the bias. No slope is above 1, so their error scale stands. */
export function activate(sums: NdArray, epilogue: Epilogue): NdArray {
  const { activation = 'linear', preluActivationWeights, leakyreluAlpha = 0.2 } = epilogue;
  const alpha = preluActivationWeights ?? filled([], 'float32', leakyreluAlpha);
  const { values } = zip([sums, alpha], epilogue.links ? SQUEEZE.apply : ACTIVATIONS[activation]);
  return new NdArray(sums.shape, 'float32', values, undefined, sums.scale);
}

export type WithResidual = Epilogue & { bias: NdArray; residual: NdArray; scale?: NdArray };

/** The epilogue that a compiler makes. Its terms have one sign, so that their sum is their error scale. */
export function drawResidual(draw: Draw, shape: readonly number[]): WithResidual {
  const channels = shape.slice(-1);
  const [bias, residual] = [channels, shape].map((sizes) => draw.tensor(sizes, { range: [0, 2] }));
  if (draw.bool(0.3)) return { bias, residual, links: SQUEEZE.links };
  const activation = draw.pick('linear', 'relu', 'relu6', 'sigmoid', 'prelu');
  const slopes = activation === 'prelu' ? draw.tensor(channels, { range: [-1, 1] }) : undefined;
  const scale = draw.bool() ? draw.tensor(channels, { range: [0.25, 4] }) : undefined;
  return { bias, residual, scale, activation, preluActivationWeights: slopes };
}

/** The result of such an epilogue. `product` gives the sums, with what it is passed added to them. */
export function finished(given: WithResidual, product: (addends: NdArray) => NdArray): NdArray {
  const { bias, residual, scale = filled([], 'float32', 1) } = given;
  const sums = product(zip([bias, residual, scale], (a, b, factor) => (a + b) / factor));
  const scaled = (value: number, i: number): number => value * scale.values[i % scale.values.length];
  const errors = sums.scale && { ...sums.scale, magnitudes: sums.scale.magnitudes.map(scaled) };
  return activate(new NdArray(sums.shape, 'float32', sums.values.map(scaled), undefined, errors), given);
}

/** Calls a fused kernel, since no public function takes a residual. */
export function runFused(kernel: string, options: object): tf.Tensor {
  const entries = Object.entries(options);
  const part = (isInput: boolean): Record<string, never> =>
    Object.fromEntries(entries.filter(([, value]) => value instanceof tf.Tensor === isInput)) as never;
  return tf.engine().runKernel(kernel, part(true), part(false));
}

function withEpilogue(draw: Draw, operands: Operands): Operands & Epilogue {
  const { a, b, transposeA, transposeB } = operands;
  const [rows, columns] = [a.shape[a.rank - (transposeA ? 1 : 2)], b.shape[b.rank - (transposeB ? 2 : 1)]];
  return { ...operands, ...drawEpilogue(draw, columns, [rows, columns]) };
}

function fusedVariant(variant: string, drawOne: (draw: Draw) => Operands, effort: number): Spec {
  return spec('fused.matMul', {
    variant,
    args: (draw) => [withEpilogue(draw, drawOne(draw))],
    reference: (options) => activate(matMul(options, options.bias), options),
    accuracy: dotProduct(4),
    gradient: false,
    effort,
  });
}

export const matmulSpecs: Spec[] = [
  spec('matMul', {
    dtypes: ['float32', 'int32', 'complex64'],
    args: (draw) => {
      const { a, b, transposeA, transposeB } = drawOperands(draw);
      return [a, b, transposeA, transposeB];
    },
    reference: (a, b, transposeA, transposeB) => matMul({ a, b, transposeA, transposeB }),
    accuracy: dotProduct(),
    refuses: {
      'inner sizes that differ': [filled([2, 3]), filled([4, 5])],
      'batches that do not broadcast': [filled([2, 2, 3]), filled([3, 3, 2])],
    },
    effort: 4,
  }),
  spec('fused.matMul', {
    args: (draw) => [withEpilogue(draw, drawOperands(draw))],
    reference: (options) => activate(matMul(options, options.bias), options),
    accuracy: dotProduct(4),
    refuses: {
      'a bias that does not broadcast': [{ a: filled([2, 3]), b: filled([3, 4]), bias: filled([3]) }],
    },
    effort: 3,
  }),
  spec('fused.matMul', {
    variant: 'with a residual',
    args: (draw) => {
      const operands = draw.bool() ? drawTiles(draw) : drawOperands(draw);
      return [{ ...operands, ...drawResidual(draw, matMul(operands).shape) }];
    },
    call: (options) => runFused('_FusedMatMul', options),
    reference: (options) => finished(options, (addends) => matMul(options, addends)),
    accuracy: dotProduct(4),
    gradient: false,
  }),
  fusedVariant('tiles', drawTiles, 3),
  fusedVariant('threads', drawHeavy, 0.1),
];
