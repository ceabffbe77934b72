import type { Tensor, TensorSpec } from '@isotensor/core';
import {
  type Float,
  inRange,
  type Int,
  int,
  loop,
  type Problems,
  type Value,
  viewOf,
  when,
} from '@isotensor/kernels';
import { CpuBuffer, elementsAt, uninitialized, withAddresses } from '../memory/buffer';
import { elementAt, load, loadVector, store } from '../vector/instructions';
import { inSteps } from '../vector/loops';
import { copyInto, fillView } from './blit';
import { addCompensated } from './compensated';
import { template } from './template';

/** A float that takes more updates than this is summed with compensation. */
const MAX_PLAIN_SUM = 16;
/** Keeps a call short enough for V8 to swap in optimised code. */
const ELEMENTS_PER_CALL = 100_000;

interface Variant {
  type: 'float32' | 'int32';
  operation: 'replace' | 'add' | 'or' | 'compensated';
  /** Whether each update is a single element, which needs no loop. */
  single: boolean;
}

type Args = Record<'targets' | 'updates' | 'output' | 'lost' | 'rows' | 'width' | 'from' | 'to', number>;

/** One item, on one thread: updates land in their order. */
const apply = template<Variant, Args>('scatter', ({ type, operation, single }, args, _, { lanes }) => {
  const width = single ? int(1) : args.width;
  loop({ from: args.from, to: args.to }, (i) => {
    const row = load('int32', elementAt(args.targets, i));
    when(inRange(row, args.rows), () => {
      const updates = elementAt(args.updates, i.mul(width));
      const [output, lost] = [args.output, args.lost].map((base) => elementAt(base, row.mul(width)));
      const land = (column: Int, size: number): void => {
        const read = size > 1 ? loadVector : load;
        const [update, present]: Value[] = [updates, output].map((start) =>
          read(type, elementAt(start, column)),
        );
        if (operation === 'compensated') {
          const next = addCompensated(
            present as Float,
            read('float32', elementAt(lost, column)),
            update as Float,
          );
          store(elementAt(output, column), next[0]);
          store(elementAt(lost, column), next[1]);
        } else
          store(elementAt(output, column), operation === 'replace' ? update : present[operation](update));
      };
      if (single) land(int(0), 1);
      else inSteps(lanes, int(0), width, land);
    });
  });
});

function hasLongSum(targets: number, count: number, rows: number): boolean {
  if (count <= MAX_PLAIN_SUM) return false;
  const counts = new Uint8Array(rows);
  const values = elementsAt(targets, count, 'int32');
  for (let i = 0, { length } = values; i < length; i++) {
    const row = values[i];
    if (row >= 0 && row < rows && ++counts[row] > MAX_PLAIN_SUM) return true;
  }
  return false;
}

export function scatter(
  { base, targets, updates, width, mode }: Problems['scatter'],
  spec: TensorSpec,
): Tensor {
  const output = uninitialized(spec);
  const whole = viewOf(output, [output.size]);
  if (base) copyInto(whole, viewOf(base, whole.shape));
  else fillView(whole, 0);

  const rows = output.size / width;
  const type = spec.dtype === 'float32' ? 'float32' : 'int32';
  const count = targets.size;
  const perCall = Math.ceil(ELEMENTS_PER_CALL / width);
  // The routine depends on the targets' values, so each replay chooses it anew.
  withAddresses([targets, updates, output], (addresses) => {
    const isLong = mode === 'add' && type === 'float32' && hasLongSum(addresses[0], count, rows);
    const operation = isLong ? 'compensated' : mode === 'add' && spec.dtype === 'bool' ? 'or' : mode;
    const lost = isLong ? new CpuBuffer(output.size, type) : undefined;
    try {
      lost?.elements().fill(0);
      const operands = { targets: addresses[0], updates: addresses[1], output: addresses[2], rows, width };
      for (let from = 0; from < count; from += perCall) {
        const to = Math.min(from + perCall, count);
        const args = { ...operands, lost: lost?.address ?? operands.output, from, to };
        apply({ type, operation, single: width === 1 }, args, 1, 1);
      }
    } finally {
      lost?.release();
    }
  });
  return output;
}
