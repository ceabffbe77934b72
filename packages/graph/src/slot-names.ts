import type { NamedSlot } from '@isotensor/core/backend';

type Side = 'input' | 'output';

/** Cuts a flat list of variable names into one list for each slot. */
export function cutIntoSlots(
  side: Side,
  slots: readonly NamedSlot[],
  names: readonly string[],
  format: unknown,
): string[][] {
  if (!Array.isArray(names) || names.some((name) => typeof name !== 'string')) {
    throw new Error(`${side}s must be a list of variable names`);
  }
  const offsets = format == null ? impliedOffsets(side, slots, names.length) : format;
  if (!cuts(offsets, slots.length, names.length)) {
    throw new Error(
      `${side}_format must be ${slots.length + 1} offsets that rise from 0 to ${names.length}, ` +
        `the number of ${side}s, but is [${String(offsets)}]`,
    );
  }
  return slots.map(({ name, list, optional }, i) => {
    const own = names.slice(offsets[i], offsets[i + 1]);
    if (!list && own.length !== 1 && !(optional && own.length === 0)) {
      throw new Error(`the ${side} ${name} takes one name, but has ${own.length}`);
    }
    return own;
  });
}

function impliedOffsets(side: Side, slots: readonly NamedSlot[], count: number): number[] {
  const list = slots.find((slot) => slot.list);
  if (list && slots.length === 1) return [0, count];
  if (list)
    throw new Error(`the attribute ${side}_format is missing, and the ${side} ${list.name} is a list`);
  const needed = slots.findLastIndex((slot) => !slot.optional) + 1;
  if (count < needed || count > slots.length) {
    const expected = needed === slots.length ? needed : `${needed} to ${slots.length}`;
    const names = slots.map((slot) => slot.name).join(', ');
    throw new Error(`expected ${expected} ${side}s (${names}), but found ${count}`);
  }
  return [0, ...slots.map((_, i) => Math.min(i + 1, count))];
}

function cuts(offsets: unknown, slotCount: number, nameCount: number): offsets is number[] {
  return (
    Array.isArray(offsets) &&
    offsets.length === slotCount + 1 &&
    offsets[slotCount] === nameCount &&
    offsets.every((offset, i) =>
      i === 0 ? offset === 0 : Number.isInteger(offset) && offset >= offsets[i - 1],
    )
  );
}
