// An int64 constant beyond int32 is clamped. As the bound of a slice it still means the same, and a table
// refuses it only when it is looked up. So it may get to those, through ops that only move it. To every other
// op, and to whoever asks for it, it is refused.
import type { OpDesc } from '@isotensor/graph';
import type { Weight } from '../model-data';
import { clamped } from '../stored-numbers';
import { readAttr, toType } from './attribute-values';
import { field, type NodeDef } from './graph-def';
import { BEYOND_INT32, isWideType } from './integer-types';

const first = (position: number): boolean => position === 0;

/** For each op that only moves values, whether those of an input are among them. */
const MOVERS = new Map<string, (position: number, count: number) => boolean>([
  ['Identity', first],
  ['Reshape', first],
  ['ExpandDims', first],
  ['Squeeze', first],
  ['Pack', () => true],
  ['ConcatV2', (position, count) => position < count - 1],
]);

const third = (position: number): boolean => position === 2;

/** For each op that can make use of such a value, whether it can in an input. */
const USERS = new Map<string, (position: number) => boolean>([
  ['StridedSlice', (position) => position === 1 || position === 2],
  ['LookupTableImportV2', third],
  ['InitializeTableV2', third],
]);

/** Whether the value of a constant or of a variable had to be clamped. */
export function isWide({ attr }: NodeDef, weight: Weight): boolean {
  const type =
    readAttr.type(field(attr, 'dtype')) ?? toType(field(field(field(attr, 'value'), 'tensor'), 'dtype'));
  return isWideType(type) && clamped.has(weight.values());
}

const hiddenName = (variable: string): string => `${variable}:clamped`;

export class WideValues {
  private readonly variables = new Set<string>();

  /** The op that takes the place of a value, and the variable under which that lives on. */
  hide(variable: string, label: Pick<OpDesc, 'name' | 'origin'>): [OpDesc, string] {
    this.variables.add(variable);
    const refusal = { type: 'Refused', outputs: [variable], attrs: { reason: BEYOND_INT32 }, ...label };
    return [refusal, hiddenName(variable)];
  }

  /** The inputs of a node, with the clamped values that it can take, and whether its output then holds one. */
  admit(op: string, inputs: readonly string[]): { inputs: readonly string[]; passesOn: boolean } {
    const moves = MOVERS.get(op);
    const takes = moves ?? USERS.get(op);
    if (this.variables.size === 0 || !takes) return { inputs, passesOn: false };
    const admitted = inputs.map((input, position) =>
      this.variables.has(input) && takes(position, inputs.length) ? hiddenName(input) : input,
    );
    return { inputs: admitted, passesOn: Boolean(moves) && admitted.some((input, i) => input !== inputs[i]) };
  }
}
