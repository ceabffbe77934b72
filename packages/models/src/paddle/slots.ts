import type { NamedAttrs, OpDefinition } from '@isotensor/core';
import { getOpDefinition } from '@isotensor/core/backend';
import type { Operand, Operands } from './row';

type BySlot = Readonly<Record<string, Operand | Operand[] | undefined>>;

const inputSlotsOf = (type: string): OpDefinition['inputSlots'] =>
  (getOpDefinition(type) as OpDefinition).inputSlots;

export function bySlot(type: string, operands: Operands): BySlot {
  if (!Array.isArray(operands)) return operands as BySlot;
  const slots = inputSlotsOf(type);
  return Object.fromEntries(operands.map((operand, i) => [slots[i].name, operand]));
}

/** The operands as a program lists them, and the attribute that cuts that list into slots, if one is needed. */
export function arrange(type: string, operands: Operands): { inputs: Operand[]; format: NamedAttrs } {
  const [slots, given] = [inputSlotsOf(type), bySlot(type, operands)];
  const lists = slots.map(({ name }) => [given[name] ?? []].flat());
  let offset = 0;
  const offsets = [0, ...lists.map(({ length }) => (offset += length))];
  const isImplied = slots.length < 2 || !slots.some(({ list, optional }) => list || optional);
  return { inputs: lists.flat(), format: isImplied ? {} : { input_format: offsets } };
}
