import {
  ALL_DTYPES,
  binary,
  broadcastShape,
  build,
  exact,
  filled,
  NdArray,
  NUMERIC_DTYPES,
  ofStrings,
  spec,
  unary,
  zip,
} from '../../authoring';
import type { Complex, Spec } from '../../authoring';

type Relation = (a: number, b: number) => boolean;

/** Negative, zero or positive, by code points. */
function textOrder(a: string, b: string): number {
  const [left, right] = [a, b].map((text) => Array.from(text, (letter) => letter.codePointAt(0) ?? 0));
  const first = left.findIndex((point, i) => point !== right[i]);
  return first < 0 ? left.length - right.length : left[first] - (right[first] ?? -1);
}

function comparison(op: string, holds: Relation, complex?: (a: Complex, b: Complex) => boolean): Spec[] {
  const onNumbers = binary(op, {
    reference: holds,
    complex,
    dtypes: complex ? NUMERIC_DTYPES : ['float32', 'int32', 'bool'],
    output: 'bool',
    accuracy: exact,
    refusesDtypes: complex ? [] : ['complex64'],
    refuses: { 'a string and a number': [filled([2], 'string'), filled([2])] },
  });
  const onStrings = spec(op, {
    variant: 'strings',
    dtypes: ['string'],
    args: (draw) => draw.broadcastShapes(2).map((shape) => draw.tensor(shape)),
    reference: (a, b) => {
      const shape = broadcastShape(a.shape, b.shape);
      const [left, right] = [a, b].map((x) => x.broadcastTo(shape).strings());
      return build(shape, (_, i) => holds(textOrder(left[i], right[i]), 0), 'bool');
    },
    accuracy: exact,
    effort: 0.5,
  });
  return [onNumbers, onStrings];
}

function classification(op: string, test: (x: number) => boolean, parts: 'some' | 'every'): Spec {
  return unary(op, {
    reference: test,
    complex: (z) => z[parts](test),
    dtypes: NUMERIC_DTYPES,
    output: 'bool',
    accuracy: exact,
  });
}

const onBools = {
  dtypes: ['bool'],
  accuracy: exact,
  refusesDtypes: ['float32', 'int32', 'complex64', 'string'],
} as const;

const sameComplex = (a: Complex, b: Complex): boolean => a[0] === b[0] && a[1] === b[1];

function constantLike({ shape, size, dtype }: NdArray, value: number): NdArray {
  if (dtype === 'string') return ofStrings(shape, new Array<string>(size).fill(''));
  const imag = dtype === 'complex64' ? new Float64Array(size) : undefined;
  return new NdArray(shape, dtype, new Float64Array(size).fill(value), imag);
}

export const logicalSpecs: Spec[] = [
  ...comparison('equal', (a, b) => a === b, sameComplex),
  ...comparison(
    'notEqual',
    (a, b) => a !== b,
    (a, b) => !sameComplex(a, b),
  ),
  ...comparison('less', (a, b) => a < b),
  ...comparison('lessEqual', (a, b) => a <= b),
  ...comparison('greater', (a, b) => a > b),
  ...comparison('greaterEqual', (a, b) => a >= b),
  classification('isNaN', Number.isNaN, 'some'),
  classification('isInf', (x) => Math.abs(x) === Infinity, 'some'),
  classification('isFinite', Number.isFinite, 'every'),
  unary('logicalNot', { ...onBools, reference: (x) => !x }),
  binary('logicalAnd', { ...onBools, reference: (a, b) => a & b }),
  binary('logicalOr', { ...onBools, reference: (a, b) => a | b }),
  binary('logicalXor', { ...onBools, reference: (a, b) => a ^ b }),
  binary('bitwiseAnd', {
    reference: (a, b) => a & b,
    dtypes: ['int32'],
    accuracy: exact,
    refusesDtypes: ['float32', 'complex64', 'string'],
  }),
  spec('where', {
    dtypes: ALL_DTYPES,
    args: (draw) => {
      const [condition, a, b] = draw.broadcastShapes(3);
      return [draw.tensor(condition, { dtype: 'bool' }), draw.tensor(a), draw.tensor(b)];
    },
    reference: (condition, a, b) => zip([condition, a, b], (holds, t, e) => (holds ? t : e), a.dtype),
    planewise: true,
    accuracy: exact,
    refuses: {
      'a condition that is not bool': [filled([2], 'int32'), filled([2]), filled([2])],
      'shapes that do not broadcast': [filled([3], 'bool'), filled([2]), filled([2])],
      'a string and a number': [filled([2], 'bool'), filled([2], 'string'), filled([2])],
    },
  }),
  spec('zerosLike', {
    dtypes: ALL_DTYPES,
    args: (draw) => [draw.tensor(draw.shape())],
    reference: (x) => constantLike(x, 0),
    accuracy: exact,
    effort: 0.5,
  }),
  spec('onesLike', {
    dtypes: NUMERIC_DTYPES,
    args: (draw) => [draw.tensor(draw.shape())],
    reference: (x) => constantLike(x, 1),
    accuracy: exact,
    effort: 0.5,
  }),
];
