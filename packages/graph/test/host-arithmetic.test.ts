import * as tf from '@isotensor/core';
import '@isotensor/backend-cpu';
import { DeviceContext, Executor, OpRegistry, Scope } from '@isotensor/graph';
import fc from 'fast-check';
import { HOST_RULES } from '../src/host-rules';

afterEach(() => expect(tf.memory().numTensors).toBe(0));

const ELEMENTS = {
  int32: fc.oneof(fc.integer({ min: -3, max: 3 }), fc.integer()),
  float32: fc.oneof(
    fc.integer({ min: -40, max: 40 }).map((n) => n / 7),
    fc.constantFrom(NaN, Infinity, 3e9),
  ),
  bool: fc.integer({ min: 0, max: 1 }),
};
const small = fc.integer({ min: -2, max: 2 });
const shapes = fc.constantFrom([], [0], [1], [2], [2], [3], [2, 1], [2, 2], [3, 2]);
const dtypes = fc.constantFrom('int32', 'int32', 'float32', 'bool');
const operand = (dtype, from = shapes, elements = ELEMENTS[dtype]) =>
  from.chain((shape) => {
    const length = tf.util.sizeFromShape(shape);
    return fc
      .array(elements, { minLength: length, maxLength: length })
      .map((values) => [values, shape, dtype]);
  });
const some = (count) =>
  dtypes.chain((dtype) => fc.array(operand(dtype), { minLength: count, maxLength: count }));
const rank1 = fc.array(small, { minLength: 1, maxLength: 1 });
const bit = fc.integer({ min: 0, max: 1 });
const reducing = [some(1), { axis: rank1, keepDims: fc.boolean() }];

/** The operands and attributes of the ops that are not plain maps. */
const CALLS = {
  Cast: [some(1), { dtype: dtypes }],
  Select: [fc.tuple(operand('bool'), some(2)).map(([condition, choices]) => [condition, ...choices])],
  ...Object.fromEntries(['Sum', 'Prod', 'Min', 'All'].map((type) => [type, reducing])),
  Max: [some(1), { reductionIndices: rank1 }],
  Fill: [some(0), { shape: shapes, value: small, dtype: dtypes }],
  Range: [some(0), { start: small, stop: small, step: small, dtype: dtypes }],
  Pack: [some(2), { axis: small }],
  Concat: [some(2), { axis: small }],
  Unpack: [
    dtypes.chain((dtype) => fc.tuple(operand(dtype, fc.constantFrom([1], [1, 2])))),
    { axis: fc.constant(0) },
  ],
  BroadcastTo: [some(1), { shape: shapes }],
  Slice: [some(1), { begin: fc.tuple(bit), size: rank1 }],
  StridedSlice: [
    some(1),
    { begin: rank1, end: rank1, strides: rank1, endMask: bit, shrinkAxisMask: bit, newAxisMask: bit },
  ],
  GatherV2: [fc.tuple(operand('int32'), operand('int32', shapes, small))],
};

function outcome(compute) {
  try {
    // Adding zero drops the sign of a zero, on which backends may differ.
    return tf
      .tidy(() => compute())
      .map((y) => [y.dtype, y.shape, Array.from(y.dataSync(), (v) => v + 0), y.dispose()]);
  } catch (error) {
    return error.cause?.message ?? error.message;
  }
}

test.each(Object.keys(HOST_RULES))('%s gives on the host what its kernel gives', (type) => {
  const arity = /^(Neg|Abs|Floor|Ceil|LogicalNot|ZerosLike)$/.test(type) ? 1 : 2;
  const [operands, attributes = {}] = CALLS[type] ?? [some(arity)];
  const property = fc.property(operands, fc.record(attributes), (given, attrs) => {
    const inputs = given.map((_, i) => `x${i}`);
    const op = { type, inputs, outputs: ['y'], attrs };
    const feeds = () => Object.fromEntries(given.map((args, i) => [inputs[i], tf.tensor(...args)]));
    const byKernel = outcome(() => {
      const scope = new Scope();
      for (const [name, value] of Object.entries(feeds())) scope.createVariable(name).value = value;
      OpRegistry.createOp(op).run(scope, new DeviceContext());
      return [scope.getVariable('y').value];
    });
    const planned = outcome(() => new Executor({ inputs, ops: [op], outputs: ['y'] }).run(feeds()));
    expect(planned).toEqual(typeof byKernel === 'string' ? expect.stringContaining(byKernel) : byKernel);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test('shape arithmetic runs no kernel, and data always does', async () => {
  const ops = [
    { type: 'Shape', inputs: ['x'], outputs: ['shape'] },
    { type: 'Slice', inputs: ['shape'], outputs: ['sides'], attrs: { begin: [1], size: [2] } },
    { type: 'Cast', inputs: ['sides'], outputs: ['floats'], attrs: { dtype: 'float32' } },
    { type: 'Multiply', inputs: ['floats', 'scale'], outputs: ['scaled'] },
    { type: 'Cast', inputs: ['scaled'], outputs: ['size'], attrs: { dtype: 'int32' } },
    { type: 'Neg', inputs: ['scale'], outputs: ['data'] },
  ];
  const feeds = { x: tf.zeros([1, 6, 9]), scale: tf.scalar(0.5) };
  const executor = new Executor({ inputs: ['x', 'scale'], ops, outputs: ['size', 'data'] });
  const { kernelNames, result } = await tf.profile(() => executor.run(feeds));
  expect(result.map((y) => y.arraySync())).toEqual([[3, 4], -0.5]);
  expect(kernelNames.filter((name) => name !== 'Identity')).toEqual(['Shape', 'Neg']);
  tf.dispose([feeds, result]);
});
