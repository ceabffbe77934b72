import type { NamedSlot, OpDefinition } from '../definition/define-op';
import type { Filled, Slots } from '../definition/types';
import type { NamedTensors } from '../engine/kernel-registry';
import type { Tensor } from '../tensor/tensor';
import { type GradConfig, type NamedGradients, registerGradient } from './gradient-registry';

/** The registered gradients through which nothing flows. A tape need not record their ops. */
export const blockingGradients = new WeakSet<GradConfig>();

/** Turns the `gradient` of an op's definition into an ordinary entry of the registry. */
export function registerDefinedGradient({ name, config, inputSlots, outputSlots }: OpDefinition): void {
  if ([inputSlots, outputSlots].some((slots) => slots.filter(({ list }) => list).length > 1)) {
    throw new Error(
      `defineOp: '${name}' has a gradient, so it may have one list among its inputs or outputs`,
    );
  }
  const entry: GradConfig = {
    kernelName: name,
    inputsToSave: inputSlots.map((slot) => slot.name),
    outputsToSave: true,
    gradFunc(dy, saved, attrs) {
      const inputCount = saved.length - (Array.isArray(dy) ? dy.length : 1);
      const values: Filled<Slots> = {};
      deal(outputSlots, saved.slice(inputCount), values);
      deal(inputSlots, saved.slice(0, inputCount), values);
      const gradients: NamedGradients = {};
      for (const slot of inputSlots) {
        gradients[slot.name] = () => config.gradient?.[slot.name]?.(dy, values, attrs);
      }
      return gradients;
    },
  };
  if (Object.keys(config.gradient ?? {}).length === 0) blockingGradients.add(entry);
  registerGradient(entry);
}

/** Deals a flat list out to its slots. A list slot takes what the others leave. */
function deal(slots: readonly NamedSlot[], tensors: Tensor[], values: NamedTensors): void {
  const listLength = tensors.length - slots.length + 1;
  let next = 0;
  for (const { name, list } of slots)
    values[name] = list ? tensors.slice(next, (next += listLength)) : tensors[next++];
}
