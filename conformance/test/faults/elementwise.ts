import * as tf from '@isotensor/core';
import { bending, editing, mapped, memoryOf, misreading, wrongTail } from './tamper';
import type { Fault } from './tamper';

const throughFloats = (x) => (x.dtype === 'int32' ? mapped(x, Math.fround) : x);
const differ = (a, b) => String(a.shape) !== String(b.shape);

export const elementwiseFaults: Fault[] = [
  [
    'add',
    'Add',
    'the tail after the last vector is wrong',
    wrongTail(({ y }) => y.size > 16 && y.size % 16 === 1),
  ],
  ['add', 'Add', 'wrong past 2^18 elements', wrongTail(({ y }) => y.size > 2 ** 18)],
  [
    'sub',
    'Sub',
    'wrong where a large result is broadcast',
    wrongTail(({ a, b, y }) => y.size > 32768 && differ(a, b)),
  ],
  [
    'mul',
    'Multiply',
    'wrong when broadcasting at rank 6 and above',
    wrongTail(({ a, b, y }) => y.rank >= 6 && differ(a, b)),
  ],
  [
    'add',
    'Add',
    'int32 passes through float32',
    misreading(({ a, b }) => ({ a: throughFloats(a), b: throughFloats(b) })),
  ],
  [
    'mul',
    'Multiply',
    'int32 products are made in float64',
    (call) => {
      if (call.a.dtype !== 'int32' || differ(call.a, call.b)) return call.run();
      const b = call.b.dataSync();
      return mapped(call.a, (a, i) => a * b[i]);
    },
  ],
  [
    'mul',
    'Multiply',
    'subnormal results are flushed',
    editing((out) => out.forEach((y, i) => Math.abs(y) < 2 ** -126 && (out[i] *= 0))),
  ],
  [
    'div',
    'RealDiv',
    'multiplies by the reciprocal',
    (call) => (call.a.dtype === 'float32' ? tf.mul(call.a, tf.reciprocal(call.b)) : call.run()),
  ],
  [
    'floorDiv',
    'FloorDiv',
    'int32 rounds towards zero',
    editing((out, { a, b, y }) => {
      const rest = y.dtype === 'int32' ? tf.mod(a, b).dataSync() : [];
      rest.forEach((remainder, i) => remainder !== 0 && out[i] < 0 && out[i]++);
    }),
  ],
  [
    'pow',
    'Pow',
    '1 to the power of NaN is NaN',
    editing((out, { a, b, y }) => {
      const [bases, powers] = [a, b].map((x) => tf.broadcastTo(x, y.shape).dataSync());
      bases.forEach((base, i) => base === 1 && Number.isNaN(powers[i]) && (out[i] = NaN));
    }),
  ],
  ['neg', 'Neg', '-0 is lost', bending((y) => y + 0)],
  ['relu', 'Relu', 'NaN becomes 0', bending((y) => (Number.isNaN(y) ? 0 : y))],
  [
    'maximum',
    'Maximum',
    'NaN in the second operand is dropped',
    misreading(({ b }) => ({ b: mapped(b, (x) => (Number.isNaN(x) ? -Infinity : x)) })),
  ],
  [
    'exp',
    'Exp',
    'is 12 ULP off between 20 and 21',
    bending((y, x) => (x > 20 && x < 21 ? y * (1 + 12 / 2 ** 23) : y)),
  ],
  ['exp', 'Exp', 'overflows a little early', bending((y, x) => (x > 88.4 ? Infinity : y))],
  ['tanh', 'Tanh', 'gives NaN for large inputs', bending((y, x) => (x > 44.5 && x < 1e4 ? NaN : y))],
  ['log1p', 'Log1p', 'adds 1 first', (call) => tf.log(tf.add(call.x, 1))],
  [
    'sin',
    'Sin',
    'reduces large angles with a rounded π',
    misreading(({ x }) => ({ x: mapped(x, (a) => (Math.abs(a) > 1e5 ? a % Math.fround(2 * Math.PI) : a)) })),
  ],
  ['sigmoid', 'Sigmoid', 'is 0 below -30', bending((y, x) => (x < -30 ? 0 : y))],
  ['round', 'Round', 'halves go up', bending((y, x) => (Math.abs(x % 1) === 0.5 ? Math.round(x) : y))],
  ['leakyRelu', 'LeakyRelu', 'ignores alpha', misreading(() => ({ alpha: 0.2 }))],
  [
    'cast',
    'Cast',
    'float to bool truncates first',
    misreading(({ x, dtype }) => dtype === 'bool' && { x: mapped(x, Math.trunc) }),
  ],
  ['less', 'Less', 'is true for equal operands', ({ a, b }) => tf.lessEqual(a, b)],
  [
    'sqrt',
    'Sqrt',
    'fails on empty tensors',
    (call) => (call.x.size > 0 ? call.run() : tf.reshape(call.x, [1])),
  ],
  ['abs', 'Abs', 'overwrites its input', editing((out, { x }) => x.size > 64 && memoryOf(x).set(out))],
  [
    'square',
    'Square',
    'leaks a buffer for large inputs',
    editing((_, { x }) => x.size > 50_000 && tf.backend().write(new Float32Array(1), [1], 'float32')),
  ],
  ['where', 'Select', 'keeps a scratch tensor', editing(() => tf.keep(tf.scalar(0)))],
  [
    'floor',
    'Floor',
    'gives the wrong dtype at rank 0',
    (call) => (call.x.rank === 0 ? tf.cast(call.run(), 'int32') : call.run()),
  ],
].map(([op, kernel, name, broken]) => ({ op, kernel, name, broken }));
