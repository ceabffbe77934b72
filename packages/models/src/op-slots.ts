// What the importers share to make a node into calls of defined ops.
import type { NamedAttrs, Tensor } from '@isotensor/core';
import { getOpDefinition, type NamedSlot } from '@isotensor/core/backend';

/** A tensor as a lowering sees it: a variable of the program, or at run time the tensor itself. */
export type Operand = Tensor | { name: string };

type BySlot = Record<string, Operand | Operand[] | undefined>;

/** By slot, or one operand for each slot in turn. */
export type Operands = BySlot | Operand[];

function slotsOf(type: string): Record<'inputSlots' | 'outputSlots', readonly NamedSlot[]> {
  const definition = getOpDefinition(type);
  if (!definition) throw new Error(`no op is defined as '${type}'`);
  return definition;
}

export function bySlot(type: string, operands: Operands): BySlot {
  if (!Array.isArray(operands)) return operands;
  const { inputSlots } = slotsOf(type);
  return Object.fromEntries(operands.map((operand, i) => [inputSlots[i].name, operand]));
}

function needsFormat(slots: readonly NamedSlot[]): boolean {
  return slots.length > 1 && slots.some(({ list, optional }) => list || optional);
}

function offsetsOf(lengths: readonly number[]): number[] {
  return lengths.reduce((offsets, length, i) => [...offsets, offsets[i] + length], [0]);
}

/** The operands as a program lists them, and the attributes that cut its lists into slots, where they are needed. */
export function arrange(
  type: string,
  operands: Operands,
  outputCount: number,
): { inputs: Operand[]; formats: NamedAttrs } {
  const [{ inputSlots, outputSlots }, given] = [slotsOf(type), bySlot(type, operands)];
  const lists = inputSlots.map(({ name }) => [given[name] ?? []].flat());
  const formats: NamedAttrs = {};
  if (needsFormat(inputSlots)) formats.input_format = offsetsOf(lists.map(({ length }) => length));
  if (needsFormat(outputSlots)) {
    formats.output_format = offsetsOf(
      outputSlots.map(({ list }) => (list ? outputCount + 1 - outputSlots.length : 1)),
    );
  }
  return { inputs: lists.flat(), formats };
}

/** Larger constants are data, and not the settings of an op. */
export const MAX_FOLDED_SIZE = 4096;

const MAX_OUTPUTS = 65536;

export function checkedOutputCount(count: number): number {
  if (count >= 0 && count <= MAX_OUTPUTS) return count;
  throw new Error(`a node has from 0 to ${MAX_OUTPUTS} outputs, but this one would have ${count}`);
}

/** The test for an attribute in which an importer hands its own data to an op. */
export const isObject = (value: unknown): boolean => typeof value === 'object';
