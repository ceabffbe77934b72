import type { NamedAttrs, NamedTensors, OpDefinition, Tensor, TensorSpec } from '@isotensor/core';
import type { Filled, NamedSlot, Slots } from '@isotensor/core/backend';
import type { DeviceContext } from './device-context';
import { messageOf, type OpDesc } from './program';
import type { Scope, Value } from './scope';
import { cutIntoSlots } from './slot-names';

/** An op that is bound to its variables. `OpRegistry.createOp` makes them. */
export abstract class Operator {
  readonly type: string;
  /** With the defaults filled in. */
  readonly attrs: Readonly<NamedAttrs>;
  readonly inputNames: readonly string[];
  readonly outputNames: readonly string[];
  /** Whether an executor runs it although some inputs are empty, as where two branches meet. */
  readonly joinsBranches: boolean = false;
  /** Whether it does nothing but run ops on its inputs, so that an executor may compile it. */
  readonly isPure: boolean = false;
  /** Whether that holds for inputs that are resources too: it only passes them on or reads them. */
  readonly passesResources: boolean = false;
  private readonly inputsBySlot: string[][];
  private readonly outputsBySlot: string[][];

  constructor(
    desc: OpDesc,
    readonly definition: OpDefinition,
  ) {
    const { type, inputs = [], outputs = [], attrs = {} } = desc;
    this.type = type;
    try {
      this.attrs = definition.resolveAttrs({ ...attrs });
      this.inputsBySlot = cutIntoSlots('input', definition.inputSlots, inputs, attrs.input_format);
      this.outputsBySlot = cutIntoSlots('output', definition.outputSlots, outputs, attrs.output_format);
    } catch (cause) {
      throw new Error(`${type}: ${messageOf(cause)}`, { cause });
    }
    this.inputNames = [...inputs];
    this.outputNames = [...outputs];
  }

  /** Runs once, when the operator has been made and its fields are set. */
  init(): void {}

  /** Reads the inputs from the scope, and stores the outputs in it. */
  abstract run(scope: Scope, device: DeviceContext): void;

  /** The variables of an input slot. */
  inputs(slot: string): string[] {
    return [...this.inputsBySlot[this.slotIndex('input', this.definition.inputSlots, slot)]];
  }

  /** The one variable of an input slot. */
  input(slot: string): string {
    return this.only(slot, this.inputs(slot), 'inputs');
  }

  /** The variables of an output slot. */
  outputs(slot: string): string[] {
    return [...this.outputsBySlot[this.slotIndex('output', this.definition.outputSlots, slot)]];
  }

  /** The one variable of an output slot. */
  output(slot: string): string {
    return this.only(slot, this.outputs(slot), 'outputs');
  }

  /** The shape and dtype of each output, without computing. `undefined` if the op has no `infer`. */
  inferShape(scope: Scope): TensorSpec[] | undefined {
    const inputs = this.readInputs(scope) as Filled<Slots, TensorSpec>;
    try {
      const specs = this.definition.infer(inputs, this.attrs);
      return specs && [specs].flat().map(({ shape, dtype }) => ({ shape: [...shape], dtype }));
    } catch (cause) {
      throw new Error(`${this.type}: ${messageOf(cause)}`, { cause });
    }
  }

  debugString(): string {
    const show = (slots: readonly NamedSlot[], names: string[][]): string =>
      slots.map(({ name, list }, i) => `${name}: ${list ? `[${names[i].join(', ')}]` : names[i]}`).join(', ');
    const { inputSlots, outputSlots } = this.definition;
    return `${this.type}(${show(inputSlots, this.inputsBySlot)}) -> (${show(outputSlots, this.outputsBySlot)})`;
  }

  /** The inputs by slot. Only an op without `infer` may find some absent. */
  protected readInputs(scope: Scope): NamedTensors {
    const { inputSlots } = this.definition;
    const inputs: NamedTensors = {};
    for (let i = 0; i < inputSlots.length; i++) {
      const { name, list } = inputSlots[i];
      const names = this.inputsBySlot[i];
      if (list) inputs[name] = this.readList(scope, names);
      else if (names.length > 0) inputs[name] = this.read(scope, names[0]);
    }
    return inputs;
  }

  /** Hands a result over to the scope. `index` counts through all the outputs. */
  protected storeOutput(scope: Scope, index: number, value: Value): void {
    const name = this.outputNames[index];
    (scope.getVariable<Value>(name) ?? scope.createVariable<Value>(name)).store(value);
  }

  /** Hands over one result for each output. */
  protected storeOutputs(scope: Scope, values: readonly Value[]): void {
    const { length } = this.outputNames;
    if (values.length !== length) {
      for (const value of values) value.dispose();
      throw new Error(`${this.type}: there are ${values.length} results for ${length} outputs`);
    }
    for (let i = 0; i < length; i++) this.storeOutput(scope, i, values[i]);
  }

  private readList(scope: Scope, names: string[]): Tensor[] {
    return names.map((name) => this.read(scope, name) as Tensor);
  }

  private read(scope: Scope, name: string): Tensor | undefined {
    const value = scope.getVariable(name)?.value;
    if (value === undefined && this.definition.config.infer) {
      throw new Error(`${this.type}: the variable '${name}' has no value`);
    }
    return value;
  }

  private slotIndex(side: string, slots: readonly NamedSlot[], slot: string): number {
    const index = slots.findIndex(({ name }) => name === slot);
    if (index >= 0) return index;
    throw new Error(
      `${this.type}: no ${side} is called ${slot}, only ${slots.map(({ name }) => name).join(', ')}`,
    );
  }

  private only(slot: string, names: string[], plural: string): string {
    if (names.length === 1) return names[0];
    throw new Error(`${this.type}: ${slot} has ${names.length} variables. Use ${plural}('${slot}').`);
  }
}
