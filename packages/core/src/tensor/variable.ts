import { describeValue } from '../engine/errors';
import { activeTracer } from '../engine/tracing';
import type { Rank } from './rank';
import { sameShape } from './shape';
import { storageOf, Tensor } from './tensor';

/** The live variables, by name. */
export const variables = new Map<string, Variable>();

let nextName = 0;

function unusedName(): string {
  while (variables.has(String(nextName))) nextName++;
  return String(nextName++);
}

/** A tensor whose value can be replaced. No scope disposes it. */
export class Variable<R extends Rank = Rank> extends Tensor<R> {
  readonly name: string;
  /** Whether `variableGrads` and the optimizers follow it. */
  trainable: boolean;

  /** @internal */
  constructor(initialValue: Tensor<R>, trainable: boolean, name: string = unusedName()) {
    if (variables.has(name)) throw new Error(`variable: the name '${name}' is taken by a live variable`);
    super(storageOf(initialValue), initialValue.shape);
    this.name = name;
    this.trainable = trainable;
    variables.set(name, this);
    activeTracer()?.created(this);
  }

  /** Shares the values of a tensor of the same shape and dtype. That tensor may be disposed afterwards. */
  assign(value: Tensor<R>): void {
    if (!(value instanceof Tensor)) {
      throw new Error(`assign: the new value must be a tensor, but found ${describeValue(value)}`);
    }
    if (value.dtype !== this.dtype || !sameShape(value.shape, this.shape)) {
      throw new Error(
        `assign: variable '${this.name}' is ${this.dtype} [${this.shape}], ` +
          `but the new value is ${value.dtype} [${value.shape}]`,
      );
    }
    const previous = storageOf(this);
    this.storage = storageOf(value);
    this.storage.retain();
    previous.release();
  }

  override dispose(): void {
    if (variables.get(this.name) === this) variables.delete(this.name);
    super.dispose();
  }
}

/** Disposes every variable. */
export function disposeVariables(): void {
  for (const variable of variables.values()) variable.dispose();
}
