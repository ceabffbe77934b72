import type { NamedAttrs } from '@isotensor/core';
import { checkedAttributes } from './attributes';
import { NOT_KNOWN_YET, type ProgramBuilder, type Variable } from './program-builder';
import type { PaddleOp } from './program-desc';
import type { Operand, PaddleRow } from './row';
import { RuntimeOp } from './runtime-op';

/** The variables of each slot that has any. */
export type Inputs = ReadonlyMap<string, readonly Variable[]>;

function checkInputs(inputs: Inputs, row: PaddleRow): void {
  for (const [slot, { length }] of inputs) {
    if (!Object.hasOwn(row.inputs, slot)) throw new Error(`the input ${slot} is not supported`);
    const takesOne = row.inputs[slot] === 'one' || row.inputs[slot] === 'optional';
    if (takesOne && length > 1) throw new Error(`the input ${slot} takes one variable, but has ${length}`);
  }
  for (const [slot, kind] of Object.entries(row.inputs)) {
    const isNeeded = kind === 'one' || kind === 'list';
    if (isNeeded && !inputs.has(slot)) throw new Error(`the input ${slot} is missing`);
  }
}

/** Core's own ops where the row can tell which beforehand, and else one op that calls the row in every run. */
function compute(
  row: PaddleRow,
  inputs: Inputs,
  attrs: NamedAttrs,
  count: number,
  g: ProgramBuilder,
): Operand[] {
  const known = { ...attrs };
  const operands = new Map<string, readonly Variable[]>();
  for (const [slot, xs] of inputs) {
    const values = row.inputs[slot] === 'values' ? g.fold(xs) : undefined;
    if (values) known[slot] = values;
    else operands.set(slot, xs);
  }
  if (row.lower && ![...operands.keys()].some((slot) => row.inputs[slot] === 'values')) {
    const given = [...operands].map(([slot, xs]) => [slot, row.inputs[slot] === 'list' ? xs : xs[0]]);
    try {
      return [row.lower({ ...known, ...Object.fromEntries(given) }, g)].flat();
    } catch (error) {
      if (error !== NOT_KNOWN_YET) throw error;
    }
  }
  const slots = [...operands].map(([slot, { length }]) => [slot, length]);
  return g.ops(count, RuntimeOp.name, { xs: [...operands.values()].flat() }, { op: row.type, known, slots });
}

/** Adds the ops that compute the `count` outputs of an op, or throws why it cannot run. */
export function lowerOp(
  op: PaddleOp,
  row: PaddleRow,
  inputs: Inputs,
  count: number,
  g: ProgramBuilder,
): Operand[] {
  checkInputs(inputs, row);
  const attrs = checkedAttributes(op, row);
  const [slot] = Object.keys(row.inputs);
  const [x] = inputs.get(slot) ?? [];
  const isChannelsFirst = (attrs.data_format ?? attrs.data_layout) !== 'NHWC';
  const turns = x && isChannelsFirst && row.takesImage?.(g.likelyRank(x), attrs);
  const results = turns
    ? compute(
        row,
        new Map([...inputs, [slot, [g.toChannelsLast(x)]]]),
        { ...attrs, data_format: 'NHWC', data_layout: 'NHWC' },
        count,
        g,
      )
    : compute(row, inputs, attrs, count, g);
  if (results.length !== count) throw new Error(`it has ${results.length} results for ${count} outputs`);
  return turns ? results.with(0, g.fromChannelsLast(results[0])) : results;
}
