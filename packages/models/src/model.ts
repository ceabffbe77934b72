import { keep, Tensor } from '@isotensor/core';
import { Executor, type Program, Scope, type Value } from '@isotensor/graph';
import { type ModelData, type ModelTensorInfo, type Port, weightTensor } from './model-data';

export type { ModelTensorInfo };

function describe({ name, shape, dtype }: Port): ModelTensorInfo {
  return { name, shape: shape && [...shape], dtype };
}

function listed(ports: readonly Port[]): string {
  return ports.map(({ name }) => `'${name}'`).join(', ') || 'none';
}

function checkInput({ name, shape, dtype }: Port, fed: Tensor): void {
  if (dtype && fed.dtype !== dtype) {
    throw new Error(`run: the input '${name}' must be ${dtype}, but is ${fed.dtype}`);
  }
  if (shape && (shape.length !== fed.rank || shape.some((size, i) => size >= 0 && size !== fed.shape[i]))) {
    throw new Error(`run: the input '${name}' must have shape [${shape}], but has [${fed.shape}]`);
  }
}

function variablesInLoops({ ops }: Program): string[] {
  return ops
    .filter(({ type }) => type === 'While')
    .map(({ attrs }) => attrs?.body as Program)
    .flatMap((body) => [...body.ops.flatMap(({ outputs = [] }) => outputs), ...variablesInLoops(body)]);
}

/** A trained model. `loadModel` makes one. */
export class Model {
  readonly inputs: readonly ModelTensorInfo[];
  readonly outputs: readonly ModelTensorInfo[];
  private readonly weights = new Scope();
  // Without the weights' bytes, which the host need not hold any longer.
  private readonly data: Omit<ModelData, 'weights'>;
  private readonly inLoops: ReadonlySet<string>;
  private executor: Executor | undefined;

  /** @internal */
  constructor({ weights, ...data }: ModelData) {
    this.data = data;
    this.inLoops = new Set(variablesInLoops(data.program));
    this.inputs = data.inputs.map(describe);
    this.outputs = data.outputs.map(describe);
    for (const name of weights.keys()) this.weights.createVariable(name);
    this.executor = new Executor(data.program, this.weights);
    this.executor.prepare();
    try {
      for (const [name, weight] of weights)
        this.weights.createVariable(name).store(keep(weightTensor(weight)));
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  /**
   * Computes outputs from inputs. Inner nodes can be fed and asked for too, as `node` or `node:1`.
   * The inputs stay the caller's, and may be disposed as soon as this returns its promise.
   * @param outputs all of the model's outputs, unless given.
   * @returns new tensors under the names that were asked for. The caller disposes them.
   */
  async run(
    inputs: Readonly<Record<string, Tensor>>,
    outputs?: readonly string[],
  ): Promise<Record<string, Tensor>> {
    if (!this.executor) throw new Error('run: the model is disposed');
    if (outputs != null && !Array.isArray(outputs)) throw new Error('run: outputs must be an array of names');
    const names = [...new Set<string>(outputs ?? this.outputs.map(({ name }) => name))];
    const fetches = names.map((name) => this.variableOf(name, 'outputs'));
    // Nothing is awaited, so one run ends before the next begins.
    const results = this.executor.run<Value>(this.feedsOf(inputs), fetches);
    const list = results.findIndex((result) => !(result instanceof Tensor));
    if (list >= 0) {
      for (const result of results) result.dispose();
      throw new Error(`run: '${names[list]}' is a list of tensors, and only tensors can be asked for`);
    }
    return Object.fromEntries(names.map((name, i) => [name, results[i] as Tensor]));
  }

  /** Frees the weights. The results of earlier runs stay valid. */
  dispose(): void {
    this.executor = undefined;
    this.weights.dispose();
  }

  private feedsOf(inputs: Readonly<Record<string, Tensor>>): Record<string, Tensor> {
    if (typeof inputs !== 'object' || inputs === null || inputs instanceof Tensor || Array.isArray(inputs)) {
      throw new Error(`run: expected an object with a tensor for each input (${listed(this.data.inputs)})`);
    }
    const feeds: Record<string, Tensor> = Object.create(null);
    for (const [name, fed] of Object.entries(inputs)) {
      const variable = this.variableOf(name, 'inputs');
      if (!(fed instanceof Tensor)) throw new Error(`run: the input '${name}' must be a tensor`);
      if (fed.isDisposed) throw new Error(`run: the input '${name}' is disposed`);
      if (variable in feeds) throw new Error(`run: the input '${name}' is also fed under another name`);
      if (this.data.folded.has(variable)) {
        throw new Error(
          `run: '${name}' cannot be fed: it is a constant that is built into the ops that use it`,
        );
      }
      const port = this.data.inputs.find((input) => input.variable === variable);
      if (port) checkInput(port, fed);
      feeds[variable] = fed;
    }
    return feeds;
  }

  private variableOf(name: string, side: 'inputs' | 'outputs'): string {
    const ports = this.data[side];
    const variable =
      ports.find((port) => port.name === name)?.variable ??
      this.data.findVariable(String(name)) ??
      ports.find((port) => `${port.name}:0` === name)?.variable;
    if (variable === undefined) {
      throw new Error(`run: the model has nothing called '${name}'. Its ${side} are ${listed(ports)}.`);
    }
    if (this.inLoops.has(variable)) throw new Error(`run: '${name}' lies inside a loop, out of reach`);
    return variable;
  }
}
