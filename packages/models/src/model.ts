import { dispose, keep, Tensor, tidy, transpose } from '@isotensor/core';
import { Executor, type NodeEvent, Scope, type Value } from '@isotensor/graph';
import {
  describePort,
  type ModelData,
  type ModelTensorInfo,
  type Port,
  type State,
  type Weight,
  weightTensor,
} from './model-data';

export type { ModelTensorInfo };

export interface RunOptions {
  /** Is called after each node, in the order in which they run: in a loop, once for each turn. */
  readonly onNode?: (node: NodeEvent) => void;
}

type Tensors = Record<string, Tensor>;
type Side = 'inputs' | 'outputs';

function listed(ports: readonly ModelTensorInfo[]): string {
  return ports.map(({ name }) => `'${name}'`).join(', ') || 'none';
}

function checkInput({ name, shape, dtype, sizesAreHints }: Port, fed: Tensor): void {
  if (dtype && fed.dtype !== dtype) {
    throw new Error(`run: the input '${name}' must be ${dtype}, but is ${fed.dtype}`);
  }
  const fixed = sizesAreHints ? shape?.map(() => -1) : shape;
  if (fixed && (fixed.length !== fed.rank || fixed.some((size, i) => size >= 0 && size !== fed.shape[i]))) {
    throw new Error(`run: the input '${name}' must have shape [${fixed}], but has [${fed.shape}]`);
  }
}

/** Makes each of the things once, and gives each of its variables a handle on it. */
function fill<T>(scope: Scope, things: ReadonlyMap<string, T>, make: (thing: T) => Value): void {
  const made = new Map<T, Value>();
  for (const [name, thing] of things) {
    const value = made.get(thing)?.clone() ?? make(thing);
    made.set(thing, value);
    scope.createVariable<Value>(name).store(value instanceof Tensor ? keep(value) : value);
  }
}

const createState = (state: State): Value =>
  tidy(() => state.create(state.initial && weightTensor(state.initial)));

/** A trained model. `loadModel` makes one. */
export class Model {
  readonly inputs: readonly ModelTensorInfo[];
  readonly outputs: readonly ModelTensorInfo[];
  private readonly constants = new Scope();
  // Without the weights' bytes, which the host need not hold any longer.
  private readonly data: Omit<ModelData, 'weights' | 'states' | 'program'>;
  private readonly portsByName: Record<Side, ReadonlyMap<string, Port>>;
  private readonly inputsByVariable: ReadonlyMap<string, Port>;
  private executor: Executor | undefined;
  /** More than one, where a watcher or a user's op runs the model again. */
  private runsUnderWay = 0;

  /** @internal */
  constructor({ weights, states = new Map(), program, ...data }: ModelData) {
    const { inputs, outputs, initializers = [] } = (this.data = data);
    const byName = (ports: readonly Port[]): Map<string, Port> =>
      new Map(ports.map((port) => [port.name, port]));
    this.inputs = inputs.map(describePort);
    this.outputs = outputs.map(describePort);
    this.portsByName = { inputs: byName(inputs), outputs: byName(outputs) };
    this.inputsByVariable = new Map(inputs.map((port) => [port.variable, port]));
    for (const name of [...weights.keys(), ...states.keys()]) this.constants.createVariable(name);
    this.executor = new Executor(program, this.constants, { compiles: true });
    // Before any weight is decoded, so that a model that cannot run is refused quickly.
    this.executor.prepare(program.inputs, [...program.outputs, ...initializers]);
    try {
      fill<Weight>(this.constants, weights, weightTensor);
      fill<State>(this.constants, states, createState);
      if (initializers.length > 0) {
        for (const result of this.executor.run<Value>({}, initializers)) result.dispose();
      }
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
  async run(inputs: Readonly<Tensors>, outputs?: readonly string[], options?: RunOptions): Promise<Tensors> {
    // Nothing is awaited, so one run ends before the next begins.
    return this.runSync(inputs, outputs, options);
  }

  /**
   * As `run`, for where a promise will not do: inside `tidy`, or in a function that is differentiated.
   * @example
   * const model = await loadModel('model.json');
   * const saliency = grad((image) => model.runSync({ image }).scores.max())(zeros([1, 224, 224, 3]));
   */
  runSync(inputs: Readonly<Tensors>, outputs?: readonly string[], options?: RunOptions): Tensors {
    const { executor } = this;
    if (!executor) throw new Error('run: the model is disposed');
    if (outputs != null && !Array.isArray(outputs)) throw new Error('run: outputs must be an array of names');
    const onNode = options?.onNode;
    if (onNode && typeof onNode !== 'function') throw new Error('run: onNode must be a function');
    const names = [...new Set<string>(outputs ?? this.outputs.map(({ name }) => name))];
    const fetches = names.map((name) => this.variableOf(name, 'outputs'));
    const feeds = this.feedsOf(inputs);
    const twins = tidy(() => this.twinsOf(feeds));
    let results: Value[];
    this.runsUnderWay++;
    try {
      results = executor.run<Value>(Object.assign(feeds, twins), fetches, undefined, onNode);
    } catch (error) {
      throw this.explained(error as Error);
    } finally {
      dispose(twins);
      this.runsUnderWay--;
      if (!this.executor) this.free(executor);
    }
    const resource = results.findIndex((result) => !(result instanceof Tensor));
    if (resource >= 0) {
      for (const result of results) result.dispose();
      throw new Error(
        `run: '${names[resource]}' is a list of tensors, a table or a variable's handle, ` +
          'and only tensors can be asked for',
      );
    }
    return Object.fromEntries(names.map((name, i) => [name, results[i] as Tensor]));
  }

  /** @internal The tensor that holds a weight. It stays the model's. */
  weightOf(variable: string): Tensor | undefined {
    return this.constants.getVariable(variable)?.value;
  }

  /** Frees the weights, variables and tables. The results of earlier runs stay valid, and a run under way ends first. */
  dispose(): void {
    const { executor } = this;
    this.executor = undefined;
    if (executor) this.free(executor);
  }

  private free(executor: Executor): void {
    if (this.runsUnderWay > 0) return;
    executor.dispose();
    this.constants.dispose();
  }

  private feedsOf(inputs: Readonly<Tensors>): Tensors {
    if (typeof inputs !== 'object' || inputs === null || inputs instanceof Tensor || Array.isArray(inputs)) {
      throw new Error(`run: expected an object with a tensor for each input (${listed(this.inputs)})`);
    }
    const feeds: Tensors = Object.create(null);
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
      const port = this.inputsByVariable.get(variable);
      if (port) checkInput(port, fed);
      feeds[variable] = fed;
    }
    return feeds;
  }

  private twinsOf(feeds: Tensors): Tensors {
    const twins: Tensors = Object.create(null);
    for (const [variable, fed] of Object.entries(feeds)) {
      const twin = this.data.channelsLast?.get(variable);
      if (twin !== undefined) twins[twin] = transpose(fed, [0, 2, 3, 1]);
    }
    return twins;
  }

  /** The executor knows an input only by its variable. */
  private explained(error: Error): Error {
    const unfed = (error as Partial<{ missing: readonly string[] }>)?.missing ?? [];
    const ports = unfed.flatMap((variable) => this.inputsByVariable.get(variable) ?? []);
    if (ports.length === 0) return error;
    return new Error(`run: the outputs need ${listed(ports)}. ${error.message}`, { cause: error });
  }

  private variableOf(name: string, side: Side): string {
    const ports = this.portsByName[side];
    const variable =
      ports.get(name)?.variable ??
      this.data.findVariable(String(name)) ??
      ports.get(String(name).replace(/:0$/, ''))?.variable;
    if (variable === undefined) {
      throw new Error(`run: the model has nothing called '${name}'. Its ${side} are ${listed(this[side])}.`);
    }
    if (this.data.inLoops?.has(variable)) throw new Error(`run: '${name}' lies inside a loop, out of reach`);
    return variable;
  }
}
