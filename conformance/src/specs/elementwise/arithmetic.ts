import {
  anyZero,
  array,
  binary,
  cx,
  exact,
  filled,
  NUMERIC_DTYPES,
  ofPlanes,
  pairwise,
  scatterSums,
  spacing,
  spec,
  ulp,
  unary,
  zip,
} from '../../authoring';
import type { Arithmetic, Complex, Contents, Draw, DType, NdArray, Spec } from '../../authoring';
import { reciprocal } from './analytic';

const counted = (dtype: DType): DType => (dtype === 'bool' ? 'int32' : dtype);

/** Zero where it has a result, and gradients taken away from the pole. */
const divisor = (draw: Draw): Contents => ({
  nonZero: draw.dtype !== 'float32',
  typical: draw.bool() ? [0.5, 9] : [-9, -0.5],
});

const byZero = {
  refuses: { 'integer division by zero': [array([7, -(2 ** 31), 0], 'int32'), filled([3], 'int32', 0)] },
  unseen: { 'integer division by zero': filled([3], 'int32', 0) },
};

const isTiny = (x: number): boolean => Math.abs(x) < 2 ** -126;

const floorDiv = (a: number, b: number): number => Math.floor(a / b);

/** Rounding down makes a whole step of a quotient that is a little off, or that was flushed. */
function floorsOfNearQuotients(
  { divisionUlps, flushesSubnormals }: Required<Arithmetic>,
  operands: NdArray[],
): NdArray[] {
  if (operands[0].dtype !== 'float32') return [];
  const offBy = (ulps: number) => (q: number) =>
    Math.sign(q) * Math.max(0, Math.abs(q) + ulps * spacing(Math.abs(q)));
  const changes = [
    ...(divisionUlps > 0.5 ? [-1, 1, -0.5, 0.5].map((share) => offBy(share * divisionUlps)) : []),
    ...(flushesSubnormals ? [(q: number) => (isTiny(q) ? 0 * q : q)] : []),
  ];
  return changes.map((change) => zip(operands, (a, b) => Math.floor(Math.fround(change(a / b))), 'float32'));
}

function mod(a: number, b: number): number {
  const remainder = a % b;
  return remainder !== 0 && remainder < 0 !== b < 0 ? remainder + b : remainder;
}

/** The remainder that has the sign of `a` comes first, and may be flushed before or while `b` is added to it. */
function modsOfFlushedRemainders({ flushesSubnormals }: Arithmetic, operands: NdArray[]): NdArray[] {
  if (!flushesSubnormals) return [];
  return [() => 0, () => -0, (b: number) => b].map((flushed) =>
    zip(operands, (a, b) => (a % b !== 0 && isTiny(a % b) ? flushed(b) : mod(a, b)), operands[0].dtype),
  );
}

function roundToEven(x: number): number {
  return Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x);
}

function sumOf(xs: NdArray[]): NdArray {
  const { shape, dtype } = xs[0];
  return scatterSums(
    shape,
    (add) => xs.forEach((x) => x.values.forEach((value, i) => add(i, value))),
    counted(dtype),
  );
}

function timesFloats(x: NdArray, factors: NdArray): NdArray {
  const scale = (plane: NdArray): NdArray => zip([plane, factors], (a, b) => a * b, 'float32');
  const [real, imag] = x.planes();
  return x.imag ? ofPlanes(scale(real), scale(imag)) : scale(x);
}

const complexList = (re: number[], im: number[]): NdArray =>
  ofPlanes(array(re.map(Math.fround)), array(im.map(Math.fround)));
const isZero = (z: Complex): boolean => cx.abs(z) === 0;

export const arithmeticSpecs: Spec[] = [
  binary('add', {
    reference: (a, b) => a + b,
    complex: cx.add,
    dtypes: NUMERIC_DTYPES,
    output: counted,
    accuracy: exact,
    effort: 2,
  }),
  binary('sub', {
    reference: (a, b) => a - b,
    complex: cx.sub,
    dtypes: NUMERIC_DTYPES,
    output: counted,
    accuracy: exact,
  }),
  binary('mul', {
    reference: (a, b) => a * b,
    int32: Math.imul,
    complex: cx.mul,
    dtypes: NUMERIC_DTYPES,
    accuracy: exact,
    complexAccuracy: ulp(3),
  }),
  spec('mul', {
    variant: 'mixed dtypes',
    dtypes: ['int32', 'bool', 'complex64'],
    args: (draw) => {
      const [a, b] = draw.broadcastShapes(2);
      const operands = [draw.tensor(a, { edges: 'none' }), draw.tensor(b, { dtype: 'float32' })];
      return draw.bool() ? operands : operands.reverse();
    },
    reference: (a, b) => (a.dtype === 'float32' ? timesFloats(b, a) : timesFloats(a, b)),
    computes: true,
    accuracy: anyZero(exact),
  }),
  binary('div', {
    reference: (a, b) => a / b,
    int32: floorDiv,
    complex: cx.div,
    b: divisor,
    accuracy: exact,
    complexAccuracy: ulp(6),
    examples: [
      [
        complexList([3e38, 1e-30, 1, 3e-44, 1e30], [3e38, 2e-30, 2, 1e-44, -1e-30]),
        complexList([3e38, 3e-30, 1e30, 7e-45, 1e-5], [2e38, -4e-30, 1e-30, 9e-44, 3e-5]),
      ],
    ],
    ...byZero,
  }),
  binary('divNoNan', {
    reference: (a, b) => (b === 0 ? 0 : a / b),
    int32: (a, b) => (b === 0 ? 0 : floorDiv(a, b)),
    complex: (a, b) => (isZero(b) ? [0, 0] : cx.div(a, b)),
    b: { typical: [0.5, 9] },
    accuracy: exact,
    complexAccuracy: ulp(6),
    examples: [[complexList([1, 0, 1], [2, 0, 2]), complexList([0, 0, 0], [0, 0, 2])]],
  }),
  binary('floorDiv', {
    // As in TensorFlow, it is the float32 quotient that is rounded down.
    reference: (a, b) => Math.floor(Math.fround(a / b)),
    int32: floorDiv,
    otherwise: (arithmetic, ...operands) => floorsOfNearQuotients(arithmetic, operands as NdArray[]),
    b: divisor,
    accuracy: exact,
    ...byZero,
    // The quotient is just short of a whole number, and the remainder is subnormal.
    examples: [[array([Math.fround(3.7719257e-32)]), array([2 ** -126])]],
  }),
  binary('mod', {
    reference: mod,
    int32: mod,
    otherwise: (arithmetic, ...operands) => modsOfFlushedRemainders(arithmetic, operands as NdArray[]),
    b: divisor,
    accuracy: exact,
    ...byZero,
  }),
  binary('squaredDifference', {
    reference: (a, b) => (a - b) ** 2,
    int32: (a, b) => Math.imul(a - b, a - b),
    complex: (a, b) => [cx.abs(cx.sub(a, b)) ** 2, 0],
    accuracy: ulp(3),
    complexAccuracy: ulp(4),
  }),
  binary('maximum', {
    reference: Math.max,
    dtypes: ['float32', 'int32', 'bool'],
    output: counted,
    accuracy: anyZero(exact),
  }),
  binary('minimum', {
    reference: Math.min,
    dtypes: ['float32', 'int32', 'bool'],
    output: counted,
    accuracy: anyZero(exact),
  }),
  spec('addN', {
    dtypes: NUMERIC_DTYPES,
    args: (draw) => {
      const count = draw.pick(1, 2, 3, 8, 9, 17, 70);
      const shape = draw.shape({ budget: Math.ceil(draw.budget / count) });
      return [Array.from({ length: count }, () => draw.tensor(shape))];
    },
    reference: sumOf,
    planewise: true,
    accuracy: pairwise(),
    effort: 0.5,
    refuses: {
      'no tensors': [[]],
      'unequal shapes': [[filled([2]), filled([1])]],
      'unequal dtypes': [[filled([2]), filled([2], 'int32')]],
    },
  }),
  unary('neg', { reference: (x) => -x, int32: (x) => -x, complex: cx.neg, accuracy: exact }),
  unary('square', {
    reference: (x) => x * x,
    int32: (x) => Math.imul(x, x),
    complex: (z) => cx.mul(z, z),
    accuracy: exact,
    complexAccuracy: ulp(3),
  }),
  unary('reciprocal', {
    reference: (x) => 1 / x,
    complex: reciprocal,
    x: divisor,
    accuracy: exact,
    complexAccuracy: ulp(4),
  }),
  unary('abs', {
    reference: Math.abs,
    int32: Math.abs,
    complex: cx.abs,
    accuracy: exact,
    complexAccuracy: ulp(3),
    complexEdges: 'all',
  }),
  unary('sign', {
    reference: Math.sign,
    int32: Math.sign,
    complex: (z) => (isZero(z) ? [0, 0] : cx.polar(1, cx.angle(z))),
    accuracy: anyZero(exact),
    complexAccuracy: ulp(4),
  }),
  unary('floor', { reference: Math.floor, accuracy: exact, refusesDtypes: ['int32', 'complex64', 'string'] }),
  unary('ceil', { reference: Math.ceil, accuracy: exact, refusesDtypes: ['int32', 'complex64', 'string'] }),
  unary('round', { reference: roundToEven, int32: (x) => x, accuracy: exact }),
];
