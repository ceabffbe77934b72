import type { Tensor, TensorSpec } from '@isotensor/core';
import { constant, type Int, select, type Value } from '../../language';
import { type Input, param, portable } from '../../portable';
import type { Problems } from '../../schedules';
import { layout, perLine } from './lines';
import { COMBINE } from './reduce';

type Scan = Problems['scan'];

const BLOCK_BITS = 2;
const BLOCK = 2 ** BLOCK_BITS;

/** Combines the elements of a line from the `start` of a block up to, and without, `end`. */
function accumulate(
  x: Input,
  kind: Scan['kind'],
  [line, start, ...lane]: Int[],
  end: Int,
  carry?: Value,
): Value {
  const last = x.shape[1].sub(1);
  let total = carry ?? constant(x.type, kind === 'prod' ? 1 : 0);
  for (let step = 0; step < BLOCK; step++) {
    const position = start.add(step);
    total = select(position.lt(end), COMBINE[kind](total, x.at(line, position.min(last), ...lane)), total);
  }
  return total;
}

const blockTotals = portable(
  'scanTotals',
  { x: param.tensor, kind: param.constant<Scan['kind']>() },
  ({ x, kind }, { at: [line, block, ...lane] }) =>
    accumulate(x, kind, [line, block.shl(BLOCK_BITS), ...lane], x.shape[1]),
);

const scanBlocks = portable(
  'scan',
  {
    x: param.tensor,
    carries: param.optional(param.tensor),
    kind: param.constant<Scan['kind']>(),
    exclusive: param.constant<boolean>(),
    reverse: param.constant<boolean>(),
  },
  ({ x, carries, kind, exclusive, reverse }, { at: [line, place, ...lane] }) => {
    const position = reverse ? x.shape[1].sub(1).sub(place) : place;
    const block = position.shr(BLOCK_BITS);
    const end = exclusive ? position : position.add(1);
    return accumulate(
      x,
      kind,
      [line, block.shl(BLOCK_BITS), ...lane],
      end,
      carries?.at(line, block, ...lane),
    );
  },
);

/** Totals the blocks, scans those totals, and carries them into the blocks: linear work, in log n passes. */
export function scanInBlocks(scan: Scan, output: TensorSpec): Tensor {
  const { length, kind, exclusive, reverse } = scan;
  const { grid, view } = layout(scan, length);
  const forwards = view(scan.x, length);
  const stride = forwards.strides[1];
  const x = reverse
    ? { ...forwards, offset: (length - 1) * stride, strides: forwards.strides.with(1, -stride) }
    : forwards;
  const blocks = Math.ceil(length / BLOCK);
  if (blocks < 2) return scanBlocks(output, { x, carries: undefined, kind, exclusive, reverse }, grid);
  const spec = perLine(scan, blocks, output.dtype);
  const totals = blockTotals(spec, { x, kind }, layout(scan, blocks).grid);
  const carries = scanInBlocks({ ...scan, x: totals, length: blocks, exclusive: true, reverse: false }, spec);
  return scanBlocks(output, { x, carries: view(carries, blocks), kind, exclusive, reverse }, grid);
}
