import '@isotensor/backend-cpu';
import * as tf from '@isotensor/core';
import { canLink, defineFusedOps, getOpDefinitions } from '@isotensor/core/internal';

defineFusedOps();

const VALUES = {
  float32: [NaN, Infinity, -Infinity, -0, 0, 1e-3, 0.7, -2.5, 3, 90],
  int32: [2 ** 31 - 1, -(2 ** 31), 16777217, -7, 2, 1],
  bool: [0, 1],
};
const ATTRS = {
  Cast: [{ dtype: 'int32' }, { dtype: 'bool' }, { dtype: 'float32' }],
  ClipByValue: [{ clipValueMin: -1, clipValueMax: Infinity }],
  Gelu: [{}, { approximate: true }],
  LeakyRelu: [{}, { alpha: 3 }],
  Step: [{}, { alpha: -2 }],
};
const run = (name, inputs, attrs) => tf.engine().runKernel(name, inputs, attrs);
const linkable = getOpDefinitions().filter(({ name }) => canLink(name, 'float32'));

test.each(linkable.map(({ name, inputSlots }) => [name, inputSlots]))(
  '%s gives the same bits in a chain',
  (op, slots) => {
    expect.hasAssertions();
    for (const dtype of Object.keys(VALUES)) {
      const dtypes = slots.map(({ name }) => (name === 'condition' ? 'bool' : dtype));
      if (slots.some((slot, i) => slot.dtypes?.includes(dtypes[i]) === false)) continue;
      if (dtype !== 'float32' && !canLink(op, dtype)) continue;
      tf.tidy(() => {
        // Each lies along an axis of its own, so that every pair of values meets.
        const xs = dtypes.map((type, axis) =>
          tf.tensor(VALUES[type], [VALUES[type].length, ...Array(axis).fill(1)], type),
        );
        for (const attrs of ATTRS[op] ?? [{}]) {
          const alone = run(op, Object.fromEntries(slots.map(({ name }, i) => [name, xs[i]])), attrs);
          const links = [
            { op, operands: [...xs.keys()], attrs },
            { op: 'Cast', operands: [xs.length], attrs: { dtype: alone.dtype } },
          ];
          expect(run('FusedElementwise', { xs }, { links }).dataSync()).toEqual(alone.dataSync());
        }
      });
    }
  },
);

test.each([
  ['an op that is not elementwise', [{ op: 'Softmax', operands: [0] }], 'Softmax cannot be part of a chain'],
  ['an operand that comes later', [{ op: 'Neg', operands: [1] }], 'no op Neg for the operands [1]'],
  ['a result that nothing reads', [0, 0].map((x) => ({ op: 'Neg', operands: [x] })), 'must be an operand'],
])('%s is refused', (_, links, message) => {
  expect(() => tf.tidy(() => run('FusedElementwise', { xs: [tf.ones([2])] }, { links }))).toThrow(message);
});
