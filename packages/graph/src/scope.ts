import { clone, type Tensor } from '@isotensor/core';

/** What the handles of a resource share. */
export interface SteadyState {
  /** Whether a compiler may take it as a constant: it has not changed since it was first read. */
  readonly isSteady?: boolean;
}

/** A value that is not a tensor, such as a list of tensors. It must `keep` the tensors that it holds. */
export abstract class Resource {
  /** Another handle on the same contents, to be disposed on its own. */
  abstract clone(): Resource;
  abstract dispose(): void;

  get state(): SteadyState | undefined {
    return undefined;
  }
}

export type Value = Tensor | Resource;

export function cloneValue(value: Value): Value {
  return value instanceof Resource ? value.clone() : clone(value);
}

/** The values of variables that must have one. They stay the scope's. */
export function valuesOf(scope: Scope, names: readonly string[]): Value[] {
  return names.map((name) => {
    const value = scope.getVariable<Value>(name)?.value;
    if (value === undefined) throw new Error(`the variable '${name}' has no value`);
    return value;
  });
}

/** Holds one value, which it either owns or borrows. */
export class ScopeVariable<T = Tensor> {
  /** What is assigned here is borrowed: it stays the caller's to dispose. */
  value: T | undefined = undefined;
  private owned: Value | undefined = undefined;

  /** Whether the value is the variable's to dispose. */
  get ownsValue(): boolean {
    return this.value !== undefined && this.value === this.owned;
  }

  /** Takes over a value, and disposes the one that it owned before. */
  store(value: T & Value): void {
    if (this.owned !== value) this.owned?.dispose();
    this.value = this.owned = value;
  }

  /** Disposes what it owns, and lets go of what it borrows. */
  clear(): void {
    this.owned?.dispose();
    this.value = this.owned = undefined;
  }
}

/**
 * Named variables. A scope owns what operators store in it, until they overwrite it or the scope is disposed:
 * clone a result that must live longer. It only borrows what is assigned to a variable's `value`.
 * As with any op, a `tidy` around a run frees the results.
 * @example
 * const scope = new Scope();
 * scope.createVariable('x').value = tensor([0, 1]);
 * OpRegistry.createOp({ type: 'Exp', inputs: ['x'], outputs: ['y'] }).run(scope, new DeviceContext());
 * scope.getVariable('y')?.value?.print(); // [1, 2.7183]
 * scope.dispose(); // frees y, and leaves x
 */
export class Scope {
  private readonly variables = new Map<string, ScopeVariable<unknown>>();

  constructor(readonly parent?: Scope) {}

  /** This scope's own variable of that name, made if need be. It hides a parent's. */
  createVariable<T = Tensor>(name: string): ScopeVariable<T> {
    let variable = this.variables.get(name);
    if (!variable) this.variables.set(name, (variable = new ScopeVariable()));
    return variable as ScopeVariable<T>;
  }

  /** The variable of that name in this scope, or else in the nearest parent that has one. */
  getVariable<T = Tensor>(name: string): ScopeVariable<T> | undefined {
    let variable = this.variables.get(name);
    for (let scope = this.parent; scope && !variable; scope = scope.parent) {
      variable = scope.variables.get(name);
    }
    return variable as ScopeVariable<T> | undefined;
  }

  /** Frees what this scope owns, and forgets its variables. Its parents are left alone. */
  dispose(): void {
    for (const variable of this.variables.values()) variable.clear();
    this.variables.clear();
  }
}
