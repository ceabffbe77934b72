import type { Tensor, TensorSpec } from '@isotensor/core';
import { AddN, MAX_OPERANDS } from '@isotensor/core/internal';
import { defineKernel } from '../../kernel';
import { type Float, guarded, type Int, int, local, loop, select, type Value } from '../../language';
import { elementwise } from '../../portable';
import { binary, binaryByType, floatMap, unary } from './factories';
import * as math from '../../math';

const square = (x: Value): Value => x.mul(x);

function sumOfHalves(terms: Value[]): Value {
  const half = terms.length >> 1;
  return half === 0 ? terms[0] : sumOfHalves(terms.slice(0, half)).add(sumOfHalves(terms.slice(half)));
}

const addFew = elementwise('AddN', (terms, _, dtype) => sumOfHalves(terms.map((term) => term.to(dtype))));

/** A tree of sums, each freed once it has been added, so that memory grows only with the tree's height. */
function addMany(xs: Tensor[], output: TensorSpec): Tensor {
  if (xs.length <= MAX_OPERANDS) return addFew(output, xs);
  let groupSize = MAX_OPERANDS;
  while (groupSize * MAX_OPERANDS < xs.length) groupSize *= MAX_OPERANDS;
  const sums = Array.from({ length: Math.ceil(xs.length / groupSize) }, (_, i) =>
    addMany(xs.slice(i * groupSize, (i + 1) * groupSize), output),
  );
  const total = addFew(output, sums);
  for (const sum of sums) sum.dispose();
  return total;
}

/** Models mostly raise to 2 or 3, where multiplying is as accurate and many times quicker. */
function floatPower(x: Float, y: Float): Float {
  const product = x.mul(x).mul(select(y.eq(3), x, 1));
  return guarded(y.eq(2).or(y.eq(3)).not(), () => math.pow(x, y), product);
}

/** By squaring. A negative power truncates to 0, unless the base is 1 or -1. */
function intPower(x: Int, y: Int): Int {
  const exponent = select(y.lt(0), y.and(1), y);
  const [power, base] = [local(int(1)), local(x)];
  loop(int(32).sub(exponent.leadingZeros()), (bit) => {
    power.update((value) => value.mul(select(exponent.shr(bit).and(1).eq(0), 1, base.get())));
    base.update((value) => value.mul(value));
  });
  return select(y.lt(0).and(x.abs().ne(1)), 0, power.get());
}

unary('Neg', (x) => x.neg());
unary('Abs', (x) => x.abs());
unary('Sign', (x) => select(x.gt(0), 1, select(x.lt(0), -1, x)));
unary('Square', square);
unary('Round', (x) => (x.type === 'float32' ? (x as Float).round() : x));
floatMap('Floor', (x) => x.floor());
floatMap('Ceil', (x) => x.ceil());
binary('Add', (a, b) => a.add(b));
binary('Sub', (a, b) => a.sub(b));
binary('Multiply', (a, b) => (a.type === 'bool' ? a.and(b) : a.mul(b)));
binary('SquaredDifference', (a, b) => square(a.sub(b)));
binary('Maximum', (a, b) => a.max(b));
binary('Minimum', (a, b) => a.min(b));
binaryByType('Pow', floatPower, intPower);
defineKernel(AddN, ({ xs }, _, output) => addMany(xs, output));
