// Small cases from public bug reports and stress work, each with its right answer.
//
// run(tf)   returns a tensor, or plain numbers (the memory cases, whose `expected` has no dtype).
// expected  what TensorFlow 2.19 gives on the CPU; the accuracy cases hold the mathematical value.
//           complex64 values alternate real and imaginary parts, as in tensor.data().
// throws    the call, or reading its result, must end in an error that the library raised on purpose.
// cpuOnly   not for GPU backends, which are not expected to read operands back to validate them.
// source    a public report of this kind of fault. The inputs here are not the report's.
import * as tf from '@isotensor/core';
import '@isotensor/backend-cpu';
import gradientCases from './gradient-cases';
import valueCases from './value-cases';

const cases = [...gradientCases, ...valueCases];
const rows = (throws) => cases.filter((one) => !!one.throws === throws).map((one) => [one.kind, one.id, one]);

async function outcome(run) {
  const result = await run(tf);
  if (!(result instanceof tf.Tensor))
    return { shape: Array.isArray(result) ? [result.length] : [], values: [result].flat() };
  return { shape: result.shape, dtype: result.dtype, values: [...(await result.data())] };
}

test.each(rows(false))('%s: %s', async (_kind, _id, { run, expected }) => {
  const actual = await outcome(run);
  const isInexact = expected.dtype === 'float32' || expected.dtype === 'complex64';
  const isClose = (value, wanted) =>
    value === wanted ||
    (isInexact &&
      Number.isFinite(wanted) &&
      Math.abs(value - wanted) <= 1e-4 * Math.max(1, Math.abs(wanted)));
  const values = actual.values.map((value, i) =>
    isClose(value, expected.values[i]) ? expected.values[i] : value,
  );
  expect({ ...actual, values }).toEqual(expected);
});

test.each(rows(true))('%s: %s is refused', async (_kind, _id, { run }) => {
  // A TypeError or a RangeError would be an accident. A refusal is a plain Error that begins with its op.
  await expect(outcome(run)).rejects.toMatchObject({
    name: 'Error',
    message: expect.stringMatching(/^[\w.]+: /),
  });
});
