import { scalar, type Tensor, tidy, type Variable } from '@isotensor/core';
import { CachedTensor, type HostEffect, variables } from '@isotensor/core/internal';
import { evaluate } from './evaluate';
import { fromPlanes, planesOf } from './nesting';
import { Recorder } from './recorder';
import { type ShapedOp, shapedOp, type Term } from './shaped-program';

/** What the host does for each run: it reads a number that is an input, or changes its state. */
export type HostStep = { readonly read: () => number; readonly term: Term } | HostEffect;

export interface TracedVariable {
  readonly variable: Variable;
  /** The planes of its value when a run begins. */
  readonly before: readonly Term[];
}

interface Swapped extends TracedVariable {
  /** Its real value. One that the function made has none yet, and `before` are results of ops. */
  readonly saved?: Tensor;
}

/** A recorder for a user's function, which may use variables and optimizers. */
export class FunctionRecorder extends Recorder {
  readonly hostSteps: HostStep[] = [];
  private readonly swapped: Swapped[] = [];

  /** Gives each variable a traced value, so that whatever reads or assigns it is recorded. */
  swapVariables(): void {
    for (const variable of variables.values()) {
      if (variable.dtype === 'string') continue;
      const before = planesOf(variable).map((plane) => this.input(plane));
      this.swapped.push({ variable, before, saved: new CachedTensor(variable) });
      this.standIn(variable, before);
    }
  }

  override created(variable: Variable): void {
    if (variable.dtype === 'string') return;
    const before = planesOf(variable).map((plane) => {
      const call = { name: 'Identity', type: 'Identity', inputs: { x: this.termOf(plane) }, attrs: {} };
      return this.add(shapedOp({ ...call, isPure: false }, plane))[0];
    });
    this.swapped.push({ variable, before });
    this.standIn(variable, before);
  }

  override hostNumber(read: () => number): Tensor {
    const term = this.input(scalar(read()));
    this.hostSteps.push({ read, term });
    return this.tensorFor(term);
  }

  override hostEffect(effect: HostEffect): void {
    this.hostSteps.push(effect);
  }

  /** The variables that outlive the function, with the planes of their values at its end. */
  finalValues(): (TracedVariable & { after: Term[] })[] {
    return this.swapped
      .filter(({ variable, saved }) => saved ?? !variable.isDisposed)
      .map(({ variable, before }) => ({
        variable,
        before,
        after: variable.isDisposed ? [...before] : planesOf(variable).map((plane) => this.termOf(plane)),
      }));
  }

  /**
   * Gives the variables their real values back. One that the function made and left alive gets its first value,
   * and is from then on an input like the others.
   * @returns the ops, without those that made such variables.
   */
  restoreVariables(): ShapedOp[] {
    for (const { variable, saved } of this.swapped) {
      if (saved && !variable.isDisposed) variable.assign(saved);
      saved?.dispose();
    }
    const made = this.swapped.splice(0).filter(({ variable, saved }) => !saved && !variable.isDisposed);
    try {
      tidy(() => {
        const values = evaluate(made.flatMap(({ before }) => before));
        for (const { variable, before } of made) {
          variable.assign(fromPlanes(variable.dtype, values.splice(0, before.length)));
        }
      });
    } catch (error) {
      for (const { variable } of made) variable.dispose();
      throw error;
    }
    const starts = new Set(made.flatMap(({ before }) => before.map(({ op }) => op)));
    for (const { before } of made) for (const term of before) term.op = undefined;
    return this.ops.filter((op) => !starts.has(op));
  }

  private standIn(variable: Variable, planes: readonly Term[]): void {
    const tensors = planes.map((term) => this.tensorFor(term));
    tidy(() => variable.assign(fromPlanes(variable.dtype, tensors)));
    for (const tensor of tensors) tensor.dispose();
  }
}
