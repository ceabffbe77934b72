// Makes up a kernel and a call of it, all from one seed.
import * as tf from '@isotensor/core';
import {
  broadcast,
  constant,
  guarded,
  inRange,
  int,
  local,
  loop,
  param,
  permuted,
  portable,
  sliced,
  uint,
  viewOf,
  when,
} from '@isotensor/kernels';
import { bitsOf, dtypeOf, EDGES, OPERATIONS, TYPES } from './operations';

const MAX_DEPTH = 3;

function randomSource(seed) {
  let state = seed;
  const below = (bound) => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    return Math.floor(((Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35) >>> 0) / 2 ** 32) * bound);
  };
  const pick = (items) => items[below(items.length)];
  const number = (type) => (below(3) === 0 || type === 'bool' ? pick(EDGES[type]) : below(12) - 3);
  return { below, pick, number };
}

/** Makes a view of the grid's shape, whose axes may be broadcast, strided, reversed or transposed. */
function randomView({ below, pick, number }, grid, type) {
  const sizes = grid.map((size) => (below(5) === 0 ? 1 : size));
  const steps = grid.map(() => pick([1, 1, 1, 2, -1, -3]));
  const margins = grid.map(() => below(2));
  const stored = sizes.map((size, axis) => margins[axis] + (size - 1) * Math.abs(steps[axis]) + 1);
  const begin = steps.map((step, axis) => (step > 0 ? margins[axis] : stored[axis] - 1));
  const order = below(4) === 0 ? [...grid.keys()].reverse() : [...grid.keys()];
  const shape = order.map((axis) => stored[axis]);
  const values = Array.from({ length: tf.util.sizeFromShape(shape) }, () => number(type));
  return () => {
    const whole = permuted(viewOf(tf.tensor(values, shape, dtypeOf(type))), order);
    return broadcast(sliced(whole, begin, sizes, steps), grid);
  };
}

/** Traces random statements, and gives a result that depends on many of them. */
function traceProgram({ below, pick, number }, { inputs, numbers }, { at, dtype }) {
  // All that is in scope. `indices` are the coordinates and the loops' counters.
  let scope = { values: [...numbers, ...at], indices: [int(1), ...at], locals: [] };
  const mix = (hash, value) => hash.xor(bitsOf(value)).mul(0x01000193).add(hash.shr(15));

  const value = (type) => {
    const candidates = scope.values.filter((each) => each.type === type);
    if (candidates.length === 0 || below(8) === 0) return constant(type, number(type));
    return pick(below(2) ? candidates : candidates.slice(-3));
  };
  const index = () => (below(2) ? pick(scope.indices) : scope.indices.at(-1));
  const small = () => pick([() => int(below(5) - 1), index, () => value('int32').rem(5)])();
  // A load that is far out of range would trap, if a lane that is switched off still made it.
  const shift = () => (below(4) ? small() : value('int32'));
  const condition = () =>
    pick([() => value('bool'), () => small().lt(small()), () => index().and(1).eq(0)])();

  function guardedLoad(input) {
    const coordinates = at.map((own, axis) =>
      axis < at.length - 1 && below(3) > 0
        ? own
        : pick([() => own.add(shift()), () => own.sub(shift()), () => shift().sub(own), shift])(),
    );
    const isInside = coordinates.reduce(
      (all, each, axis) => all.and(inRange(each, input.shape[axis])),
      below(4) ? constant('bool', 1) : condition(),
    );
    return guarded(isInside, () => input.at(...coordinates), value(input.type));
  }

  const expression = () =>
    pick([
      () => pick(inputs).at(...at),
      () => guardedLoad(pick(inputs)),
      () => (scope.locals.length > 0 ? pick(scope.locals).get() : index()),
      ...new Array(3).fill(() => {
        const { type, apply } = pick(OPERATIONS);
        return apply(value(type), value(type));
      }),
    ])();

  const SIMPLE = [
    ...new Array(4).fill(() => scope.values.push(expression())),
    () => scope.locals.push(local(value(pick(TYPES)))),
    () => {
      const target = pick(scope.locals);
      target?.set(value(target.type));
    },
  ];
  const NESTED = [
    (depth) => when(condition(), () => block(depth), below(2) ? () => block(depth) : undefined),
    (depth) => {
      const range = { from: below(2) ? 0 : small(), to: small().add(below(3)), step: pick([1, 1, 2, 3]) };
      loop(range, (counter) => block(depth, counter));
    },
  ];

  function statements(count, depth) {
    for (let i = 0; i < count; i++) pick(depth < MAX_DEPTH ? [...SIMPLE, ...NESTED] : SIMPLE)(depth + 1);
  }

  /** It ends by leaving a trace in an outer local, without which a fault inside would not show. */
  function block(depth, ...counters) {
    const outer = scope;
    scope = {
      values: [...outer.values, ...counters],
      indices: [...outer.indices, ...counters],
      locals: [...outer.locals],
    };
    statements(below(6), depth);
    pick(outer.locals.filter(({ type }) => type === 'uint32')).update((hash) => digest(hash, outer));
    scope = outer;
  }

  const digest = (hash, known) =>
    [
      ...scope.values.slice(known.values.length),
      ...scope.locals.slice(known.locals.length).map((each) => each.get()),
    ].reduce(mix, hash.add(1));

  // Several, so that some stay the same along a row.
  scope.locals.push(...[1, 2, 3].map((start) => local(uint(start))));
  statements(4 + below(14), 0);
  return dtype === 'int32' ? digest(uint(0), { values: [], locals: [] }) : value(dtype);
}

/** A function that runs the program of this seed on the active backend. */
export function randomProgram(seed) {
  const random = randomSource(seed);
  const { below, pick, number } = random;
  const rank = below(5);
  const shape = Array.from({ length: rank }, (_, axis) => 1 + below(axis === rank - 1 ? 9 : 3));
  const output = { shape, dtype: pick(['int32', 'int32', 'int32', 'int32', 'float32', 'bool']) };
  const views = ['float32', 'int32', 'bool', pick(TYPES)].map((type) => randomView(random, shape, type));
  const [whole, real] = [number('int32'), number('float32')];
  const kernel = portable(
    `program${seed}`,
    { inputs: param.list(param.tensor), whole: param.int, real: param.float },
    ({ inputs, whole, real }, position) => traceProgram(random, { inputs, numbers: [whole, real] }, position),
  );
  return () => kernel(output, { inputs: views.map((make) => make()), whole, real });
}
