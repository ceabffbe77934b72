import { fill } from '../ops/creation';
import { complex } from '../ops/complex';
import { sameShape } from '../tensor/shape';
import type { Tensor } from '../tensor/tensor';
import { Variable } from '../tensor/variable';
import type { NamedTensor } from './optimizer';

type SlotsOfVariable = Map<string, Variable>;

/** The running sums and averages that an optimizer keeps: for each variable, one of its shape in each slot. */
export class Slots {
  private byVariable = new Map<string, SlotsOfVariable>();
  private isJustRestored = false;

  /** @param initialValues by the name of the slot. */
  constructor(private readonly initialValues: Record<string, number>) {}

  /** The slots of each variable, in the order of `initialValues`. Missing ones are made. */
  of(variables: readonly Variable[]): Variable[][] {
    const byVariable = this.isJustRestored ? this.matchedTo(variables) : this.byVariable;
    for (const { name, shape, dtype } of variables) {
      for (const slot of byVariable.get(name)?.values() ?? []) {
        slot.throwIfDisposed();
        if (slot.dtype === dtype && sameShape(slot.shape, shape)) continue;
        throw new Error(
          `applyGradients: variable '${name}' is ${dtype} [${shape}], ` +
            `but the optimizer's weights for it are ${slot.dtype} [${slot.shape}]`,
        );
      }
    }
    this.byVariable = byVariable;
    this.isJustRestored = false;
    return variables.map(({ name, shape, dtype }) =>
      Object.entries(this.initialValues).map(([slot, value]) => {
        const initial = (): Tensor => fill(shape, value);
        return (
          this.byVariable.get(name)?.get(slot) ??
          this.add(name, slot, dtype === 'complex64' ? complex(initial(), initial()) : initial())
        );
      }),
    );
  }

  /** Slot by slot, each named `variable/slot`. */
  list(): NamedTensor[] {
    return Object.keys(this.initialValues).flatMap((slot) =>
      [...this.byVariable].flatMap(([name, slots]) => {
        const tensor = slots.get(slot);
        return tensor ? [{ name: `${name}/${slot}`, tensor }] : [];
      }),
    );
  }

  restore(weights: readonly NamedTensor[]): void {
    // The weights may be the present slots, which therefore go last.
    const previous = this.list();
    this.byVariable = new Map();
    for (const { name, tensor } of weights) {
      const cut = name.lastIndexOf('/');
      const slot = name.slice(cut + 1);
      if (Object.hasOwn(this.initialValues, slot)) this.add(name.slice(0, cut), slot, tensor);
      else console.warn(`setWeights: '${name}' is left out, since it is of another kind of optimizer.`);
    }
    this.isJustRestored = true;
    for (const { tensor } of previous) tensor.dispose();
  }

  private add(name: string, slot: string, value: Tensor): Variable {
    const slots = this.byVariable.get(name) ?? new Map<string, Variable>();
    const variable = new Variable(value, false);
    slots.get(slot)?.dispose();
    this.byVariable.set(name, slots.set(slot, variable));
    return variable;
  }

  /** A model that is built again often has new names. Then its variables are known by their order. */
  private matchedTo(variables: readonly Variable[]): Map<string, SlotsOfVariable> {
    const isRenamed = variables.some(({ name }) => !this.byVariable.has(name));
    if (!isRenamed || variables.length !== this.byVariable.size) return this.byVariable;
    return new Map([...this.byVariable.values()].map((slots, i) => [variables[i].name, slots]));
  }
}
