// The kernel language means on CUDA what it means on the CPU, to the bit.
// For a longer search: PROGRAMS=5000 PROGRAMS_FROM=1000000 tools/software-gpu npx jest backend-cuda/test/language
import * as tf from '@isotensor/core';
import { constant, param, portable, select } from '@isotensor/kernels';
import { firstDifference, valuesOn } from '../../kernels/test/language/devices';
import { bitsOf, dtypeOf, EDGES, OPERATIONS } from '../../kernels/test/language/operations';
import { randomProgram } from '../../kernels/test/language/random-program';
import { describeOnStandIn, start } from './stand-in';

const differenceOf = (compute) => firstDifference(valuesOn('cuda', compute), valuesOn('cpu', compute));

/** Every operation is in one kernel with its forms, since each kernel costs more than its elements. */
function onAllEdges({ name, type, apply }) {
  const edges = EDGES[type];
  const pick = (index, valueOf) =>
    edges
      .map((edge) => valueOf(constant(type, edge)))
      .reduce((rest, value, k) => select(index.eq(k), value, rest));
  const kernel = portable(name, { x: param.tensor }, ({ x }, { at: [form, i, j] }) => {
    const [a, b] = [i, j].map((index) => x.at(index).to(type));
    const [loaded, left, right] = [
      apply(a, b),
      pick(i, (edge) => apply(edge, b)),
      pick(j, (edge) => apply(a, edge)),
    ];
    return bitsOf(select(form.eq(0), loaded, select(form.eq(1), left, right)));
  });
  const shape = [3, edges.length, edges.length];
  return () => kernel({ shape, dtype: 'int32' }, { x: tf.tensor(edges, [edges.length], dtypeOf(type)) });
}

describeOnStandIn('on sm_80', () => {
  beforeAll(() => void start());

  test.each(OPERATIONS)('$name of $type is right for all pairs of edges, loaded or constant', (operation) => {
    expect(differenceOf(onAllEdges(operation))).toBeUndefined();
  });

  test.each(['int32', 'uint32'])('an %s is divided by an argument exactly', (type) => {
    const nearPowers = Array.from({ length: 32 }, (_, i) =>
      [-1, 0, 1].map((step) => (2 ** i + step) | 0),
    ).flat();
    const scattered = Array.from({ length: 64 }, (_, i) => Math.imul(i + 1, 2654435761) >> (i % 32));
    const numbers = [...EDGES.int32, ...nearPowers, ...scattered];
    const kernel = portable(
      'divide',
      { x: param.intTensor, by: param.int },
      ({ x, by }, { at: [form, i] }) => {
        const [a, b] = [x.at(i).to(type), by.to(type)];
        return bitsOf(select(form.eq(0), a.div(b), a.rem(b)));
      },
    );
    for (const by of numbers) {
      // The largest multiples of a divisor are where a reciprocal is likeliest to be off by one.
      const multiples = [2 ** 31, 2 ** 32].map((limit) => limit - 1 - ((limit - 1) % (by >>> 0 || 1)));
      const values = Int32Array.from([...numbers, ...multiples, ...multiples.map((n) => n - 1)]);
      const compute = () =>
        kernel({ shape: [2, values.length], dtype: 'int32' }, { x: tf.tensor(values), by });
      expect({ by, difference: differenceOf(compute) }).toEqual({ by });
    }
  });

  test('random programs give what they give on the CPU', () => {
    const from = Number(process.env.PROGRAMS_FROM ?? 0);
    for (let seed = from; seed < from + Number(process.env.PROGRAMS ?? 300); seed++)
      expect({ seed, difference: differenceOf(randomProgram(seed)) }).toEqual({ seed });
  }, 1_000_000);
});

describeOnStandIn('on sm_70', () => {
  beforeAll(() => void start({ computeCapability: 70, driverVersion: 11000 }));

  test.each(OPERATIONS.filter(({ name }) => name === 'min' || name === 'max'))(
    '$name of $type is right for all pairs of edges',
    (operation) => expect(differenceOf(onAllEdges(operation))).toBeUndefined(),
  );
});
