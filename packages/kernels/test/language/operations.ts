// Every operation of the language for every type, and the operands that are likeliest to trip it.
import { select } from '@isotensor/kernels';

const withNegatives = (numbers) => numbers.flatMap((number) => [number, -number]);
const INTEGER_EDGES = [
  0,
  -(2 ** 31),
  ...withNegatives([1, 2, 7, 31, 32, 33, 65535, 2 ** 24 + 1, 2 ** 31 - 1]),
];
const FLOAT_EDGES = [
  0,
  1e-45,
  2 ** -126,
  0.1,
  0.5 - 2 ** -25,
  0.5,
  1,
  1.5,
  2.5,
  2 ** 23 - 0.5,
  2 ** 31 - 128,
];

export const EDGES = {
  float32: [NaN, ...withNegatives([...FLOAT_EDGES, 2 ** 31, 2 ** 32 - 256, 2 ** 32, 3.4e38, Infinity])],
  int32: INTEGER_EDGES,
  uint32: INTEGER_EDGES,
  bool: [0, 1],
};

export const TYPES = Object.keys(EDGES);

/** Tensors have no uint32, so its values travel as int32. */
export const dtypeOf = (type) => (type === 'uint32' ? 'int32' : type);

const NUMBERS = ['float32', 'int32', 'uint32'];
const INTEGERS = ['int32', 'uint32'];

/** The language leaves the bits of a NaN open. */
const withoutNaN = (a) => (a.type === 'float32' ? select(a.eq(a), a, 12345) : a);

/** 32 bits that tell any two values of a type apart. */
export const bitsOf = (a) => (a.type === 'bool' ? a.to('uint32') : withoutNaN(a).bitsAs('uint32'));

const methods = (names, types) =>
  names.split(' ').map((name) => ({ name, types, apply: (a, b) => a[name](b) }));

/** `apply` takes two values of `type`. */
export const OPERATIONS = [
  ...methods('min max atLeast atMost eq ne lt le gt ge', TYPES),
  ...methods('add sub mul div neg', NUMBERS),
  ...methods('abs', ['float32', 'int32']),
  ...methods('sqrt floor ceil trunc round rounded', ['float32']),
  ...methods('rem shl shr leadingZeros', INTEGERS),
  ...methods('mulHigh', ['uint32']),
  ...methods('and or xor not', [...INTEGERS, 'bool']),
  // The product is exact, since `mulAdd` may round it or not.
  { name: 'mulAdd', types: NUMBERS, apply: (a, b) => a.mulAdd(select(a.lt(b), a.like(1), -1), b) },
  { name: 'select', types: TYPES, apply: (a, b) => select(a.to('bool'), b, a) },
  ...TYPES.map((to) => ({ name: `to ${to}`, types: TYPES, apply: (a) => a.to(to) })),
  ...NUMBERS.map((to) => ({ name: `bitsAs ${to}`, types: NUMBERS, apply: (a) => withoutNaN(a).bitsAs(to) })),
].flatMap(({ types, ...operation }) => types.map((type) => ({ ...operation, type })));
