// The ops that combine tensors element by element.
import { attr, upcastType } from '@isotensor/core';
import { type Builder, type Operand, type PaddleRow, rows } from '../row';
import { ones } from './fragments';

/** A shape filled up with ones to a rank, so that it starts at `axis`, or ends with the others if that is -1. */
function linedUp(shape: readonly number[], rank: number, axis: number): number[] {
  const start = axis < 0 ? rank - shape.length : axis;
  if (shape.some((size, i) => start + i >= rank && size !== 1)) {
    throw new Error(`shape [${shape}] does not fit into rank ${rank} from axis ${axis}`);
  }
  return [...ones(Math.min(start, rank)), ...shape, ...ones(rank)].slice(0, rank);
}

/** Both operands as NHWC, if one is so already and the other can be. */
function asImages(g: Builder, operands: Operand[], axis: number): Operand[] | undefined {
  const isSmallConstant = (x: Operand): boolean => g.isConstant(x) && g.shape(x).length <= 4;
  const canBe = (x: Operand): boolean => isSmallConstant(x) || (g.likelyRank(x) === 4 && axis <= 0);
  if (!operands.some((x) => g.isChannelsLast(x))) return undefined;
  if (!operands.every((x) => g.isChannelsLast(x) || canBe(x))) return undefined;
  if (axis > 0 && !operands.some(isSmallConstant)) return undefined;
  return operands.map((x) =>
    g.toChannelsLast(g.isConstant(x) ? g.reshape(x, linedUp(g.shape(x), 4, axis)) : x),
  );
}

function broadcasting(g: Builder, [x, y]: Operand[], axis: number): Operand[] {
  if (axis < 0) return [x, y];
  const [a, b] = [g.shape(x), g.shape(y)];
  if (a.length < b.length) return [g.reshape(x, linedUp(a, b.length, axis)), y];
  return [x, g.reshape(y, linedUp(b, a.length, axis))];
}

function binary(type: string, op: string): PaddleRow[] {
  return rows(type, {
    inputs: { X: 'one', Y: 'one' },
    attrs: { axis: attr.int().atLeast(-1).default(-1) },
    lower({ X, Y, axis }, g) {
      const dtypes = [g.dtype(X), g.dtype(Y)];
      const dtype = upcastType(dtypes[0], dtypes[1]);
      const images = asImages(g, [X, Y], axis);
      const operands = (images ?? broadcasting(g, [X, Y], axis)).map((x, i) =>
        dtypes[i] === dtype ? x : g.op('Cast', [x], { dtype }),
      );
      const y = op === 'RealDiv' && dtype === 'int32' ? truncatedDiv(g, operands) : g.op(op, operands);
      return images ? g.fromChannelsLast(y) : y;
    },
  });
}

function truncatedDiv(g: Builder, operands: Operand[]): Operand {
  const each = (op: string): Operand[] => operands.map((x) => g.op(op, [x]));
  return g.op('Multiply', [g.op('FloorDiv', each('Abs')), g.op('Multiply', each('Sign'))]);
}

const IN_CORE = {
  elementwise_add: 'Add',
  elementwise_sub: 'Sub',
  elementwise_mul: 'Multiply',
  elementwise_div: 'RealDiv',
  elementwise_floordiv: 'FloorDiv',
  elementwise_mod: 'Mod',
  elementwise_pow: 'Pow',
  elementwise_max: 'Maximum',
  elementwise_min: 'Minimum',
  equal: 'Equal',
  not_equal: 'NotEqual',
  less_than: 'Less',
  less_equal: 'LessEqual',
  greater_than: 'Greater',
  greater_equal: 'GreaterEqual',
  logical_and: 'LogicalAnd',
  logical_or: 'LogicalOr',
  logical_xor: 'LogicalXor',
};

export const binaryRows = [
  ...Object.entries(IN_CORE).map(([type, op]) => binary(type, op)),
  rows('sum', { inputs: { X: 'list' }, lower: ({ X }, g) => g.op('AddN', { xs: X }) }),
  rows('where', {
    inputs: { Condition: 'one', X: 'one', Y: 'one' },
    lower: ({ Condition, X, Y }, g) => g.op('Select', [Condition, X, Y]),
  }),
].flat();
