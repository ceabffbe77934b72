// The factors of a product. Each is a matrix whose addresses are a sum of a part for the row and a part for the
// column. That covers strided matrices, and the patches of an image, which are never copied out.
import { bool, type Bool, type Float, inRange, type Int, int, select } from '../../../language';
import { coordinatesOf } from '../../../language/coordinates';
import type { Bound, Seen } from '../../workgroup/kernel';

/** One place of a mixed-radix index: how far a step of it moves in memory, and in the image if there is one. */
export interface Digit {
  readonly size: number;
  readonly stride: number;
  readonly down?: number;
  readonly across?: number;
}

export interface Operand {
  readonly data: Bound<'float32'>;
  readonly offset: number;
  readonly batch: readonly Digit[];
  /** The axis that the product keeps: the rows of the left factor, the columns of the right one. */
  readonly outer: readonly Digit[];
  /** The axis that it sums over. */
  readonly depth: readonly Digit[];
  /** Where the first element lies in an image, outside of which all elements are zero. */
  readonly image?: {
    readonly top: number;
    readonly left: number;
    readonly height: number;
    readonly width: number;
  };
}

export const lengthOf = (digits: readonly Digit[]): number => digits.reduce((n, { size }) => n * size, 1);

/** Whether every four neighbours along an axis are one quad in memory. */
export function hasQuads(operand: Operand, along: 'outer' | 'depth'): boolean {
  const last = operand[along].at(-1) as Digit;
  const others = [...operand.batch, ...operand.outer, ...operand.depth].filter((digit) => digit !== last);
  return (
    last.stride === 1 &&
    last.across === undefined &&
    [last.size, operand.offset].every((n) => n % 4 === 0) &&
    others.every(({ size, stride }) => size === 1 || stride % 4 === 0)
  );
}

export interface Place {
  readonly address: Int;
  readonly y: Int;
  readonly x: Int;
}

/** Where a matrix of the batch begins. */
export function originOf({ offset, batch, image }: Seen<Operand>, item: Int): Place {
  return advance(
    { address: offset, y: image?.top ?? int(0), x: image?.left ?? int(0) },
    stepsOf(batch, item),
  );
}

/** How far an index moves along an axis. */
export function stepsOf(digits: Seen<readonly Digit[]>, index: Int): Place {
  const at = coordinatesOf(
    index,
    digits.map(({ size }) => size),
  );
  const total = (field: 'stride' | 'down' | 'across'): Int =>
    digits.reduce((sum, digit, i) => at[i].mulAdd(digit[field] ?? 0, sum), int(0));
  return { address: total('stride'), y: total('down'), x: total('across') };
}

export function advance(from: Place, by: Place): Place {
  return { address: from.address.add(by.address), y: from.y.add(by.y), x: from.x.add(by.x) };
}

export function isInside({ image }: Seen<Operand>, { y, x }: Place): Bool {
  return image ? inRange(y, image.height).and(inRange(x, image.width)) : bool(true);
}

/** A run of elements, or of zeros. There is no branch: what is not wanted is loaded from the buffer's start. */
export function loadIf(wanted: Bool, { data }: Seen<Operand>, address: Int, run: number): Float[] {
  return data.loadRun(select(wanted, address, 0), run).map((value) => select(wanted, value, 0));
}
