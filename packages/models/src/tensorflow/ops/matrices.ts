import * as tf from '@isotensor/core';
import { attribute, input } from '../params';
import { rows } from '../row';
import { diagonals } from './diagonals';
import { unary } from './fragments';
import { emitFused, fusedIgnored, fusedParams } from './fused';

const x = input.tensor(0);
const pair = { a: x, b: input.tensor(1) };
const transposes = {
  transposeA: attribute.bool('transpose_a', false),
  transposeB: attribute.bool('transpose_b', false),
};
const dtype = attribute.dtype(['T', 'Tout'], 'float32');

export const matrices = [
  rows('MatMul', {
    params: { ...pair, ...transposes },
    overflows: ['a', 'b'],
    lower: ({ a, b, ...attrs }, emit) => emit('BatchMatMul', { a, b }, attrs),
  }),
  rows('BatchMatMul BatchMatMulV2 BatchMatMulV3', {
    dlOpName: 'matMul',
    params: {
      ...pair,
      transposeA: attribute.bool('adj_x', false),
      transposeB: attribute.bool('adj_y', false),
      dtype,
    },
    overflows: ['a', 'b'],
    needsShapes: ({ dtype }) => dtype === 'complex64',
    lower: ({ a, b, transposeA, transposeB }, emit) =>
      emit('BatchMatMul', { a, b }, { transposeA, transposeB }),
    // An adjoint is conjugated as well.
    run: ({ a, b, transposeA, transposeB }) =>
      tf.matMul(transposeA ? tf.conj(a) : a, transposeB ? tf.conj(b) : b, transposeA, transposeB),
  }),
  rows('_FusedMatMul', {
    dlOpName: 'fusedMatMul',
    params: { ...pair, ...transposes, ...fusedParams },
    ignored: fusedIgnored,
    lower: ({ a, b, transposeA, transposeB, ...fused }, emit) =>
      emitFused(emit, '_FusedMatMul', { a, b }, { transposeA, transposeB }, fused),
  }),
  rows('Transpose', {
    params: { x, perm: input.numbers(1) },
    lower: ({ x, perm }, emit) => emit('Transpose', { x }, { perm }),
  }),
  rows('ConjugateTranspose', {
    params: { x, perm: input.numbers(1) },
    run: ({ x, perm }) => tf.transpose(x.dtype === 'complex64' ? tf.conj(x) : x, perm),
  }),
  diagonals,
  rows('Einsum', {
    params: { xs: input.tensors(0), equation: attribute.string('equation') },
    overflows: ['xs'],
    lower: ({ xs, equation }, emit) => emit('Einsum', { xs }, { equation }),
  }),
  rows('MatrixBandPart', {
    dlOpName: 'bandPart',
    params: { x, numLower: input.number(1), numUpper: input.number(2) },
    run: ({ x, numLower, numUpper }) => tf.linalg.bandPart(x, numLower, numUpper),
  }),
].flat();

/** Cuts the last axis to a length, or pads it with zeros. */
function withLength(signal: tf.Tensor, length: number): tf.Tensor {
  const outer = signal.shape.slice(0, -1);
  const missing = length - signal.shape[outer.length];
  if (missing <= 0) return tf.slice(signal, 0, [...outer, length]);
  return tf.pad(signal, [...outer.map((): [number, number] => [0, 0]), [0, missing]]);
}

/** The real signal whose spectrum starts with `half`. The length tells an odd one from an even one. */
function realSignal(half: tf.Tensor, length: number): tf.Tensor {
  const bins = Math.floor(length / 2) + 1;
  // A bin stands for its mirror image too, unless it is its own.
  const counts = Array.from({ length: bins }, (_, bin) => (bin === 0 || 2 * bin === length ? 1 : 2));
  return tf.real(tf.ifft(withLength(tf.mul(withLength(half, bins), counts), length)));
}

function swapLast(planes: tf.Tensor): tf.Tensor {
  const { rank, shape } = planes;
  return tf.transpose(planes, [...shape.slice(2).keys(), rank - 1, rank - 2]);
}

const sized = { x, fftLength: input.number(1) };

export const spectral = [
  unary('FFT').map((row) => ({ ...row, dlOpName: 'fft' })),
  unary('IFFT').map((row) => ({ ...row, dlOpName: 'ifft' })),
  rows('FFT2D', { dlOpName: 'fft2d', params: { x }, run: ({ x }) => tf.fft2d(x) }),
  rows('IFFT2D', { dlOpName: 'ifft2d', params: { x }, run: ({ x }) => tf.ifft2d(x) }),
  rows('RFFT2D', {
    dlOpName: 'rfft2d',
    params: { x, fftLength: input.numbers(1) },
    run: ({ x, fftLength: [rows, columns] }) =>
      swapLast(tf.fft(withLength(swapLast(tf.rfft(x, columns)), rows))),
  }),
  rows('IRFFT2D', {
    dlOpName: 'irfft2d',
    params: { x, fftLength: input.numbers(1) },
    run: ({ x, fftLength: [rows, columns] }) =>
      realSignal(swapLast(tf.ifft(withLength(swapLast(x), rows))), columns),
  }),
  rows('RFFT', { dlOpName: 'rfft', params: sized, run: ({ x, fftLength }) => tf.rfft(x, fftLength) }),
  rows('IRFFT', { dlOpName: 'irfft', params: sized, run: ({ x, fftLength }) => realSignal(x, fftLength) }),
].flat();
