import { describeValue } from '../engine/errors';
import { scoped } from '../engine/scope';
import { hostNumber } from '../engine/tracing';
import { complex, imag, real } from '../ops/complex';
import { sub } from '../ops/elementwise';
import { sameShape } from '../tensor/shape';
import { Tensor } from '../tensor/tensor';
import { type Variable, variables } from '../tensor/variable';
import { type NamedTensor, Optimizer, type OptimizerConfig, type VariableGradients } from './optimizer';
import { Slots } from './slots';

/** What to subtract from a variable, and then the new value of each of its slots. */
export type Update = [step: Tensor, ...slots: Tensor[]];

/** What `rates` gave. In a trace they are tensors. */
export type Rates = readonly (Tensor | number)[];

/** An optimizer that treats each element on its own, by one rule. */
export abstract class RuleOptimizer<C extends OptimizerConfig> extends Optimizer {
  /** The name under which it is saved. */
  declare static readonly className: string;
  /** The constructor's parameters, in order. */
  declare protected static readonly parameters: readonly string[];

  private readonly slots: Slots;

  /** @param slots the value at which each slot starts. */
  protected constructor(
    protected readonly config: C,
    slots: Record<string, number>,
  ) {
    super();
    for (const [name, value] of Object.entries(config)) this.configure(name, value);
    this.slots = new Slots(slots);
  }

  /** An optimizer of the given class with the settings that `getConfig` gave. */
  static fromConfig<T>(type: new (...args: never[]) => T, config: OptimizerConfig): T {
    const { parameters } = type as unknown as typeof RuleOptimizer;
    return new type(...(parameters.map((name) => config[name] ?? undefined) as never[]));
  }

  getClassName(): string {
    return (this.constructor as typeof RuleOptimizer).className;
  }

  getConfig(): C {
    return { ...this.config };
  }

  /** Takes effect with the next step. */
  setLearningRate(learningRate: number): void {
    this.configure('learningRate', learningRate);
  }

  applyGradients(gradients: VariableGradients): void {
    const pairs = withVariables(gradients);
    const slots = scoped(() => this.slots.of([...pairs.keys()]));
    const rates = this.rates().map((_, i) => hostNumber(() => this.rates()[i]));
    [...pairs].forEach(([variable, gradient], i) =>
      scoped(() => {
        const [step, ...values] = this.updateParts(gradient, slots[i], rates);
        variable.assign(sub(variable, step));
        values.forEach((value, slot) => slots[i][slot].assign(value));
      }),
    );
    this.incrementIterations();
  }

  override async getWeights(): Promise<NamedTensor[]> {
    return [...(await super.getWeights()), ...this.slots.list()];
  }

  override async setWeights(weights: readonly NamedTensor[]): Promise<void> {
    for (const weight of Array.isArray(weights) ? weights : []) {
      if (typeof weight?.name !== 'string' || !(weight.tensor instanceof Tensor)) {
        throw new Error(`setWeights: each weight must be {name, tensor}, but found ${describeValue(weight)}`);
      }
      weight.tensor.throwIfDisposed();
    }
    this.restoreIterations(weights);
    this.slots.restore(weights.slice(1));
  }

  override dispose(): void {
    super.dispose();
    this.slots.restore([]);
  }

  protected abstract update(gradient: Tensor, slots: Tensor[], rates: Rates): Update;

  /** The numbers that can change from one step to the next. */
  protected rates(): number[] {
    return [this.config.learningRate as number];
  }

  protected configure(name: string, value: number | boolean): void {
    const isSwitch = name === 'useNesterov' || name === 'centered';
    if (isSwitch ? typeof value !== 'boolean' : !Number.isFinite(value)) {
      const expected = isSwitch ? 'true or false' : 'a finite number';
      throw new Error(`${this.getClassName()}: ${name} must be ${expected}, but is ${describeValue(value)}`);
    }
    (this.config as OptimizerConfig)[name] = value;
  }

  /** A complex number is two parameters. */
  private updateParts(gradient: Tensor, slots: Tensor[], rates: Rates): Tensor[] {
    if (gradient.dtype !== 'complex64') return this.update(gradient, slots, rates);
    const [re, im] = [real, imag].map((part) => this.update(part(gradient), slots.map(part), rates));
    return re.map((plane, i) => complex(plane, im[i]));
  }
}

/** Checks every gradient first, so that a bad one leaves all the variables as they were. */
function withVariables(gradients: VariableGradients): Map<Variable, Tensor> {
  if (typeof gradients !== 'object' || gradients === null || gradients instanceof Tensor) {
    throw new Error(`applyGradients: expected gradients by name, but found ${describeValue(gradients)}`);
  }
  const entries: [string, unknown][] = Array.isArray(gradients)
    ? gradients.map(({ name, tensor }) => [name, tensor])
    : Object.entries(gradients);
  const pairs = new Map<Variable, Tensor>();
  for (const [name, gradient] of entries) {
    if (gradient == null) continue;
    const variable = variables.get(name);
    if (!variable) throw new Error(`applyGradients: no live variable is named '${name}'`);
    const { dtype, shape } = variable;
    if (dtype !== 'float32' && dtype !== 'complex64') {
      throw new Error(`applyGradients: variable '${name}' is ${dtype}, which cannot be trained`);
    }
    if (!(gradient instanceof Tensor) || gradient.dtype !== dtype || !sameShape(gradient.shape, shape)) {
      const found =
        gradient instanceof Tensor ? `${gradient.dtype} [${gradient.shape}]` : describeValue(gradient);
      throw new Error(
        `applyGradients: the gradient of '${name}' must be ${dtype} [${shape}], but is ${found}`,
      );
    }
    gradient.throwIfDisposed();
    pairs.set(variable, gradient);
  }
  return pairs;
}
