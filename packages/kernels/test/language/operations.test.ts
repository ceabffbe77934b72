import * as tf from '@isotensor/core';
import { constant, float, int, param, portable, select, uint } from '@isotensor/kernels';
import { configureCpu } from '@isotensor/backend-cpu';
import { tiersHere } from '../../../backend-cpu/test/tiers';
import { firstDifference, valuesOn } from './devices';
import { bitsOf, dtypeOf, EDGES, OPERATIONS } from './operations';

// The CPU has other code for an operand that is the same along a row, and tracing folds constants.
const LAYOUTS = {
  'two vectors': (i, j, n) => [i.add(j).rem(n), j],
  'a scalar and a vector': (i, j) => [i, j],
  'a vector and a scalar': (i, j) => [j, i],
};

const cases = tiersHere().flatMap((tier) => OPERATIONS.map((operation) => ({ tier, ...operation })));

describe.each(cases)('$name of $type on $tier', ({ tier, name, type, apply }) => {
  beforeAll(() => void configureCpu({ tier }));
  const edges = EDGES[type];
  const n = edges.length;

  /** The bits of the result at each place of a grid. `body` gets a way to load an edge, and the place. */
  function table(backend, shape, body) {
    const kernel = portable(name, { x: param.tensor }, ({ x }, { at }) =>
      bitsOf(body((index) => x.at(index).to(type), ...at)),
    );
    return valuesOn(backend, () =>
      kernel({ shape, dtype: 'int32' }, { x: tf.tensor(edges, [n], dtypeOf(type)) }),
    );
  }

  const ofScalars = (edge, i, j) => apply(edge(i), edge(j));

  test('is the same on both backends for all pairs of edge values, in vectors and in scalars', () => {
    const ofLayout = (layout) => (edge, i, j) => apply(...layout(i, j, n).map(edge));
    for (const [form, shape, body] of [
      ...Object.entries(LAYOUTS).map(([form, layout]) => [form, [n, n], ofLayout(layout)]),
      ['two scalars', [n, n, 1], ofScalars],
    ]) {
      const difference = firstDifference(table('cpu', shape, body), table('js', shape, body));
      expect({ form, difference }).toEqual({ form });
    }
  });

  test('is the same for constants, which are folded', () => {
    const expected = table('js', [n, n], ofScalars);
    const pick = (index, valueOf) =>
      edges
        .map((edge) => valueOf(constant(type, edge)))
        .reduce((rest, value, k) => select(index.eq(k), value, rest));
    const forms = {
      left: (edge, i, j) => pick(i, (a) => apply(a, edge(j))),
      right: (edge, i, j) => pick(j, (b) => apply(edge(i), b)),
      ...(type !== 'float32' && { both: (_, i, j) => pick(i, (a) => pick(j, (b) => apply(a, b))) }),
    };
    for (const [form, body] of Object.entries(forms)) {
      const difference = firstDifference(table('cpu', [n, n], body), expected);
      expect({ form, difference }).toEqual({ form });
    }
  });
});

describe.each(['cpu', 'js'])('on %s', (backend) => {
  test.each([
    ['a division truncates', () => int(-7).div(2), -3],
    ['a remainder has the sign of the dividend', () => int(-7).rem(2), -1],
    ['a division by zero gives 0', () => int(7).div(0), 0],
    ['a remainder by zero is 0', () => uint(7).rem(0), 0],
    ['the least int32 divided by -1 wraps', () => int(-(2 ** 31)).div(-1), -(2 ** 31)],
    ['a shift counts modulo 32', () => int(-8).shr(33), -4],
    ['mulHigh is exact', () => uint(2 ** 32 - 1).mulHigh(2 ** 32 - 1), 2 ** 32 - 2],
    ['max passes NaN on', () => float(1).max(NaN), NaN],
    ['atLeast ignores a bound of NaN', () => float(1).atLeast(NaN), 1],
    ['round goes to even', () => float(2.5).round(), 2],
    ['round keeps the sign of zero', () => float(-0.5).round(), -0],
    ['a conversion saturates', () => float(-Infinity).to('int32'), -(2 ** 31)],
    ['NaN converts to 0', () => float(NaN).to('uint32'), 0],
    ['NaN is true', () => float(NaN).to('bool'), 1],
  ])('%s', (name, body, expected) => {
    const kernel = portable(name, {}, body);
    expect(valuesOn(backend, () => kernel({ shape: [], dtype: 'float32' }, {}))).toEqual([
      Math.fround(expected),
    ]);
  });
});
