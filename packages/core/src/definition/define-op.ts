import { registerDefinedGradient } from '../autodiff/defined-gradient';
import { applyOp } from '../engine/dispatch';
import { fail } from '../engine/errors';
import type { NamedAttrs, NamedTensors } from '../engine/kernel-registry';
import { checkDataType, type DataType } from '../tensor/dtype';
import { checkShape } from '../tensor/shape';
import type { TensorSpec } from '../tensor/tensor';
import type { Attr } from './attr';
import { addDefinition } from './op-registry';
import type { Attrs, AttrValues, Filled, GivenAttrs, OpConfig, Results, Slots } from './types';

/** A slot with its name, in one hidden class for every op. */
export interface NamedSlot {
  readonly name: string;
  readonly list: boolean;
  readonly optional: boolean;
  readonly dtypes: readonly DataType[] | undefined;
}

function named(slots: Slots): NamedSlot[] {
  return Object.entries(slots).map(([name, { list = false, optional = false, dtypes }]) => ({
    name,
    list,
    optional,
    dtypes,
  }));
}

const NO_ATTRS = Object.freeze({});

/** An op, as eager calls, kernels and graph operators all see it. */
export class OpDefinition<I extends Slots = Slots, O extends Slots = Slots, A extends Attrs = Attrs> {
  readonly name: string;
  readonly config: OpConfig<I, O, A>;
  readonly inputSlots: readonly NamedSlot[];
  readonly outputSlots: readonly NamedSlot[];
  private readonly attrList: readonly (readonly [string, Attr])[];

  constructor(config: OpConfig<I, O, A>) {
    const { name, doc, inputs, outputs, attrs, infer, check, gradient, decompose, complex, string } = config;
    this.name = name;
    // Spelled out, so that the dispatcher sees one hidden class.
    this.config = { name, doc, inputs, outputs, attrs, infer, check, gradient, decompose, complex, string };
    this.inputSlots = named(inputs ?? {});
    this.outputSlots = named(outputs ?? {});
    this.attrList = Object.entries(attrs ?? {});
  }

  /** Runs the op on the active backend. */
  call(inputs: Filled<I>, attrs: GivenAttrs<A> = NO_ATTRS as GivenAttrs<A>): Results<O> {
    return applyOp(this as unknown as OpDefinition, inputs as NamedTensors, attrs) as Results<O>;
  }

  /** Checks the attributes, and fills in their defaults. */
  resolveAttrs(given: NamedAttrs): AttrValues<A> {
    let attrs = given;
    for (let i = 0; i < this.attrList.length; i++) {
      const [name, attr] = this.attrList[i];
      const value = given[name];
      if (value != null) attr.check(name, value);
      else if (attr.required) fail(`the attribute ${name} is missing`);
      else if (value !== attr.defaultValue) attrs = { ...attrs, [name]: attr.defaultValue };
    }
    return attrs as AttrValues<A>;
  }

  /** Checks the inputs' dtypes and shapes, and gives those of the outputs if the op can tell. */
  infer(inputs: Filled<I, TensorSpec>, attrs: AttrValues<A>): Results<O, TensorSpec> | undefined {
    const { infer } = this.config;
    for (let i = 0; i < this.inputSlots.length; i++) {
      const slot = this.inputSlots[i];
      const input = (inputs as Record<string, TensorSpec | TensorSpec[] | undefined>)[slot.name];
      if (input == null) {
        if (infer && !slot.optional) fail(`the input ${slot.name} is missing`);
      } else if (Array.isArray(input) !== slot.list) {
        fail(`${slot.name} must be ${slot.list ? 'a list of tensors' : 'one tensor, not a list'}`);
      } else if (Array.isArray(input)) {
        for (const item of input) checkSlot(slot, item);
      } else checkSlot(slot, input);
    }
    const outputs: TensorSpec | TensorSpec[] | undefined = infer?.(inputs, attrs);
    if (Array.isArray(outputs)) for (const { shape } of outputs) checkShape(shape);
    else if (outputs) checkShape(outputs.shape);
    return outputs as Results<O, TensorSpec> | undefined;
  }
}

function checkSlot({ name, dtypes }: NamedSlot, input: TensorSpec | undefined): void {
  if (dtypes && input) checkDataType(name, input.dtype, dtypes);
}

/**
 * Defines an op for eager calls and for graphs alike. Kernels are registered under its name.
 * @example
 * const Cube = defineOp({
 *   name: 'Cube',
 *   doc: 'The third power of each element.',
 *   inputs: { x: { doc: 'The base.' } },
 *   outputs: { y: { doc: 'Its cube.' } },
 *   infer: ({ x }) => x,
 *   decompose: ({ x }) => mul(x, mul(x, x)),
 * });
 * Cube.call({ x: tensor([1, 2]) }).print(); // [1, 8]
 */
export function defineOp<const I extends Slots, const O extends Slots, A extends Attrs = Record<never, Attr>>(
  config: OpConfig<I, O, A>,
): OpDefinition<I, O, A> {
  if (typeof config?.name !== 'string' || config.name === '') throw new Error('defineOp: an op needs a name');
  const definition = new OpDefinition(config);
  addDefinition(definition as unknown as OpDefinition);
  if (config.gradient) registerDefinedGradient(definition as unknown as OpDefinition);
  return definition;
}

/** The usual name of the kernel behind a public function: `Relu` for `relu`. */
export const kernelNameOf = (name: string): string => name[0].toUpperCase() + name.slice(1);
