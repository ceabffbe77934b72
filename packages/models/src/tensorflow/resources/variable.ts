import { cast, clone, type DataType, defineOp, keep, type Tensor } from '@isotensor/core';
import { Operator, OpRegistry, type Scope } from '@isotensor/graph';
import { FitsInt32 } from '../integer-types';
import { type Contents, Handle } from './handle';

/** A variable of a model. It keeps what a run assigns to it. */
export class ModelVariable implements Contents {
  static readonly description = 'a variable';
  isSteady = true;
  private wasRead = false;
  private tensor: Tensor | undefined;

  constructor(
    private readonly dtype: DataType,
    private readonly isWide: boolean,
    initial: Tensor | undefined,
  ) {
    if (initial) this.assign(initial);
  }

  get isInitialized(): boolean {
    return this.tensor !== undefined;
  }

  /** Borrowed until the next assignment. */
  get value(): Tensor {
    if (!this.tensor) throw new Error('the variable has no value: nothing has restored or assigned one');
    this.wasRead = true;
    return this.tensor;
  }

  /** @param keepsShape whether to refuse another shape than it has. */
  assign(value: Tensor, keepsShape = false): void {
    const old = this.tensor;
    if (value.dtype !== this.dtype) throw new Error(`a variable of ${this.dtype} cannot hold ${value.dtype}`);
    if (keepsShape && old && `${old.shape}` !== `${value.shape}`) {
      throw new Error(`the variable has shape [${old.shape}], but the value has [${value.shape}]`);
    }
    this.tensor = keep(clone(value));
    this.isSteady &&= !this.wasRead;
    old?.dispose();
  }

  /** Combines its value with another of the same shape. */
  update(combine: (a: Tensor, b: Tensor) => Tensor, other: Tensor): void {
    const values = combine(this.value, other);
    if (this.isWide) {
      FitsInt32.call({ values, estimate: combine(cast(this.value, 'float32'), cast(other, 'float32')) });
    }
    this.assign(values, true);
  }

  dispose(): void {
    this.tensor?.dispose();
  }
}

export const variableAt = (handle: unknown): ModelVariable => Handle.open(handle, ModelVariable);

OpRegistry.register(
  defineOp({
    name: 'ReadVariable',
    doc: "The present value of a model's variable.",
    inputs: { handle: {} },
    outputs: { value: {} },
  }),
  class extends Operator {
    override readonly isPure = true;
    override readonly passesResources = true;

    run(scope: Scope): void {
      this.storeOutput(scope, 0, clone(variableAt(this.readInputs(scope).handle).value));
    }
  },
);
