// A GPU's emitter against the backend in plain JavaScript, on the language's own edge values and random programs.
// For a longer search: PROGRAMS=2000 tools/software-gpu npx jest backend-webgpu/test/language
import * as tf from '@isotensor/core';
import { constant, param, portable, select } from '@isotensor/kernels';
import { firstDifference, valuesOn } from './devices';
import { bitsOf, dtypeOf, EDGES, OPERATIONS, TYPES } from './operations';
import { randomProgram } from './random-program';

// Shading languages let arithmetic flush subnormals, so here it does on both backends. All else must keep them.
const flushed = (a) => select(a.abs().lt(2 ** -126), a.bitsAs('uint32').and(0x80000000).bitsAs('float32'), a);
for (const operation of OPERATIONS) {
  const { name, type, apply } = operation;
  if (type === 'float32' && ['add', 'sub', 'mul', 'div', 'mulAdd', 'sqrt', 'floor', 'ceil'].includes(name))
    operation.apply = (a, b) => flushed(apply(flushed(a), flushed(b)));
}

export function testOperations(backend) {
  /** `results` gives named values from two loaded edges. One shader works out all of them, for every pair. */
  function expectSameTables(type, results, columns = EDGES[type].length) {
    const edges = EDGES[type];
    const n = edges.length;
    let names;
    const kernel = portable('table', { x: param.tensor }, ({ x }, { at: [k, i, j] }) => {
      const found = results(x.at(i).to(type), x.at(j).to(type));
      names = found.map(([name]) => name);
      return found.map(([, value]) => bitsOf(value)).reduce((rest, bits, at) => select(k.eq(at), bits, rest));
    });
    const table = (count) => () =>
      kernel({ shape: [count, n, columns], dtype: 'int32' }, { x: tf.tensor(edges, [n], dtypeOf(type)) });
    valuesOn('js', table(1));
    const difference = firstDifference(...[backend, 'js'].map((name) => valuesOn(name, table(names.length))));
    const row = Math.floor(difference?.index / columns);
    const place = difference && [
      names[Math.floor(row / n)],
      edges[row % n],
      edges[difference.index % columns],
    ];
    expect({ place, difference }).toEqual({});
  }

  describe.each(TYPES)('every operation of %s', (type) => {
    const operations = OPERATIONS.filter((operation) => operation.type === type);

    test('is exact for all pairs of edge values, and for a value with itself', () => {
      expectSameTables(type, (a, b) =>
        operations.flatMap(({ name, apply }) => [
          [name, apply(a, b)],
          [`${name} of itself`, apply(a, a)],
        ]),
      );
    });

    // These are what a compiler rejects, or simplifies as if there were no NaN.
    const constants = {
      float32: [0, -0, NaN, -Infinity, 1e-45, 2 ** 127],
      int32: [0, -1, 33, -(2 ** 31)],
      uint32: [0, 32, 2 ** 32 - 1],
      bool: [0, 1],
    };
    test.each(constants[type])('is exact for the constant %d on either side, and on both', (number) => {
      expectSameTables(
        type,
        (a) => {
          const k = constant(type, number);
          return operations.flatMap(({ name, apply }) => [
            [`${name}, left`, apply(k, a)],
            [`${name}, right`, apply(a, k)],
            [`${name}, both`, apply(k, k)],
          ]);
        },
        1,
      );
    });
  });

  test('`rounded` keeps a sum from cancelling', () => {
    const kernel = portable('fence', { x: param.floatTensor }, ({ x }) =>
      x
        .at()
        .add(2 ** 23)
        .rounded()
        .sub(2 ** 23),
    );
    const run = () => kernel({ shape: [], dtype: 'float32' }, { x: tf.scalar(1.25) });
    expect(valuesOn(backend, run)).toEqual([1]);
  });
}

export function testRandomPrograms(backend, count) {
  test(`random programs give the same on ${backend} as in JavaScript`, () => {
    for (let seed = 0; seed < Number(process.env.PROGRAMS ?? count); seed++) {
      const run = randomProgram(seed);
      const difference = firstDifference(valuesOn(backend, run), valuesOn('js', run));
      expect({ seed, difference }).toEqual({ seed });
    }
  });
}
