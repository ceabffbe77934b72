// Paddle's ProgramDesc, from its protobuf messages to plain data.
import type { DataType } from '@isotensor/core';
import { type Decoded, Messages } from '../protobuf/messages';
import { clampToInt32, STORED_TYPES, type StoredType } from '../stored-numbers';

export const messages = new Messages('paddle', {
  ProgramDesc: { blocks: [1, 'BlockDesc[]'] },
  BlockDesc: { idx: [1, 'int32'], parentIdx: [2, 'int32'], vars: [3, 'VarDesc[]'], ops: [4, 'OpDesc[]'] },
  VarDesc: { name: [1, 'string'], type: [2, 'VarType'], persistable: [3, 'bool'] },
  VarType: { type: [1, 'int32'], lodTensor: [3, 'LodTensorDesc'] },
  LodTensorDesc: { tensor: [1, 'TensorDesc'] },
  TensorDesc: { dataType: [1, 'int32'], dims: [2, 'int64[]'] },
  OpDesc: { inputs: [1, 'Slot[]'], outputs: [2, 'Slot[]'], type: [3, 'string'], attrs: [4, 'Attr[]'] },
  Slot: { parameter: [1, 'string'], arguments: [2, 'string[]'] },
  Attr: {
    name: [1, 'string'],
    type: [2, 'int32'],
    i: [3, 'int32'],
    f: [4, 'float'],
    s: [5, 'string'],
    ints: [6, 'int32[]'],
    floats: [7, 'float[]'],
    strings: [8, 'string[]'],
    b: [10, 'bool'],
    bools: [11, 'bool[]'],
    l: [13, 'int64'],
    longs: [15, 'int64[]'],
    doubles: [16, 'double[]'],
    double: [19, 'double'],
    scalar: [20, 'Scalar'],
    scalars: [21, 'Scalar[]'],
  },
  Scalar: { b: [2, 'bool'], i: [3, 'int64'], r: [4, 'double'] },
});

type Message<Name extends keyof typeof messages.table> = Decoded<typeof messages.table, Name>;

/** The variables of each slot that has any, in the order of the slots' names. */
export type Slots = ReadonlyMap<string, readonly string[]>;

export interface PaddleOp {
  readonly type: string;
  readonly inputs: Slots;
  readonly outputs: Slots;
  /** `undefined` for what is not a plain value: a block, a variable or a complex number. */
  readonly attrs: ReadonlyMap<string, unknown>;
}

/** What the file says of a variable. Paddle itself holds a tensor to none of it but the dtype. */
export interface Declaration {
  readonly dtype: DataType | undefined;
  /** -1 stands for any size. A scalar and a tensor of unknown rank both have none. */
  readonly dims: readonly number[];
  /** Whether its value is in the file of parameters. */
  readonly isParameter: boolean;
}

export interface PaddleProgram {
  readonly declarations: ReadonlyMap<string, Declaration>;
  /** Those of the outermost block, in running order. */
  readonly ops: readonly PaddleOp[];
}

const DENSE_TENSOR = 7;

/** By Paddle's code for a dtype. */
export const STORED_TYPE_OF: Readonly<Record<number, StoredType | undefined>> = {
  0: 'bool',
  1: 'int16',
  2: 'int32',
  3: 'int64',
  4: 'float16',
  5: 'float32',
  6: 'float64',
  20: 'uint8',
  21: 'int8',
  22: 'bfloat16',
};

export function dataTypeOf(code: number | undefined): DataType | undefined {
  const stored = STORED_TYPE_OF[code ?? -1];
  return stored && STORED_TYPES[stored].dtype;
}

function scalarValue({ b, i, r }: Message<'Scalar'>): number | undefined {
  return r ?? (i === undefined ? (b === undefined ? undefined : Number(b)) : clampToInt32(i));
}

/** By Paddle's code for the type of an attribute. */
const ATTRIBUTE_VALUES: Readonly<Record<number, ((attr: Message<'Attr'>) => unknown) | undefined>> = {
  0: ({ i = 0 }) => i,
  1: ({ f = 0 }) => f,
  2: ({ s = '' }) => s,
  3: ({ ints }) => ints,
  4: ({ floats }) => floats,
  5: ({ strings }) => strings,
  6: ({ b = false }) => b,
  7: ({ bools }) => bools.map(Number),
  9: ({ l = 0n }) => clampToInt32(l),
  11: ({ longs }) => longs.map(clampToInt32),
  12: ({ doubles }) => doubles,
  15: ({ double = 0 }) => double,
  16: ({ scalar }) => scalar && scalarValue(scalar),
  17: ({ scalars }) => scalars.map(scalarValue),
};

function slotsOf(slots: readonly Message<'Slot'>[]): Slots {
  const filled = slots.filter((slot) => slot.arguments.length > 0);
  const named = filled.map((slot) => [slot.parameter ?? '', slot.arguments] as const);
  return new Map(named.sort(([a], [b]) => (a < b ? -1 : 1)));
}

function opOf({ type, inputs, outputs, attrs }: Message<'OpDesc'>, index: number): PaddleOp {
  if (!type) throw new Error(`op ${index} has no type`);
  return {
    type,
    inputs: slotsOf(inputs),
    outputs: slotsOf(outputs),
    attrs: new Map(attrs.map((attr) => [attr.name ?? '', ATTRIBUTE_VALUES[attr.type ?? 0]?.(attr)])),
  };
}

function declarationOf({ type, persistable = false }: Message<'VarDesc'>): Declaration {
  const tensor = type?.lodTensor?.tensor;
  return {
    dtype: dataTypeOf(tensor?.dataType),
    dims: tensor?.dims.map((size) => Math.max(Number(size), -1)) ?? [],
    isParameter: persistable && type?.type === DENSE_TENSOR,
  };
}

export function decodeProgram(bytes: Uint8Array): PaddleProgram {
  const [block] = messages.decode('ProgramDesc', bytes).blocks;
  if (!block) throw new Error('the program has no block');
  return {
    declarations: new Map(block.vars.map((variable) => [variable.name ?? '', declarationOf(variable)])),
    ops: block.ops.map(opOf),
  };
}
