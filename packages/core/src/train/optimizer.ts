import { variableGrads } from '../autodiff/grad';
import { describeValue } from '../engine/errors';
import { scoped } from '../engine/scope';
import { hostEffect } from '../engine/tracing';
import { scalar } from '../ops/creation';
import { type Scalar, Tensor } from '../tensor/tensor';
import type { Variable } from '../tensor/variable';

export interface NamedTensor {
  name: string;
  tensor: Tensor;
}

/** Gradients under the names of their variables. One that is `null` is skipped. */
export type VariableGradients =
  Record<string, Tensor | null | undefined> | readonly { name: string; tensor: Tensor | null | undefined }[];

/** The settings of an optimizer, as plain data. */
export type OptimizerConfig = Record<string, number | boolean>;

/** Moves variables so as to make a function of them smaller. */
export abstract class Optimizer {
  private steps = 0;

  /** How many times it has applied gradients. */
  get iterations(): number {
    return this.steps;
  }

  /**
   * Takes one step: differentiates `f` and updates the variables.
   * @param returnCost whether to return the value of `f` before the step, which the caller must dispose.
   * @param varList the variables to update, instead of all the trainable ones that `f` uses.
   */
  minimize(f: () => Scalar, returnCost: true, varList?: Variable[]): Scalar;
  minimize(f: () => Scalar, returnCost?: boolean, varList?: Variable[]): Scalar | null;
  minimize(f: () => Scalar, returnCost = false, varList?: Variable[]): Scalar | null {
    return scoped(() => {
      const { value, grads } = this.computeGradients(f, varList);
      // An object puts names that are numbers first, whereas restored weights may go by the list's order.
      const byName = new Map(Object.entries(grads));
      this.applyGradients(varList?.map(({ name }) => ({ name, tensor: byName.get(name) })) ?? grads);
      return returnCost ? value : null;
    });
  }

  /** The first half of `minimize`. See `variableGrads`. */
  computeGradients(f: () => Scalar, varList?: Variable[]): ReturnType<typeof variableGrads> {
    return variableGrads(f, varList);
  }

  /** The second half of `minimize`. It does not dispose the gradients. */
  abstract applyGradients(gradients: VariableGradients): void;

  /** Frees what the optimizer holds. The variables that it trained stay. */
  dispose(): void {
    this.steps = 0;
  }

  /**
   * What training needs to go on later. The first, `iter`, is a new tensor for the caller to dispose. The
   * others are the optimizer's own variables, which change with each step.
   */
  async getWeights(): Promise<NamedTensor[]> {
    return [{ name: 'iter', tensor: scalar(this.steps, 'int32') }];
  }

  /** Goes on from what `getWeights` gave. The tensors may be disposed afterwards. */
  async setWeights(weights: readonly NamedTensor[]): Promise<void> {
    this.restoreIterations(weights);
  }

  protected incrementIterations(): void {
    hostEffect({ apply: () => this.steps++, undo: () => this.steps-- });
  }

  /** Takes the count of steps from the front of `weights`. */
  protected restoreIterations(weights: readonly NamedTensor[]): void {
    const count = weights?.[0]?.tensor;
    if (!(count instanceof Tensor) || count.size !== 1) {
      throw new Error(`setWeights: expected what getWeights gives, but found ${describeValue(weights)}`);
    }
    this.steps = count.dataSync()[0];
  }
}
