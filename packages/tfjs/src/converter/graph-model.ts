import {
  type InferenceModel,
  io,
  type ModelPredictConfig,
  type NamedTensorMap,
  ready,
  type Tensor,
} from '@isotensor/tfjs-core';
import { withAsyncOps } from './custom-ops';
import { GraphExecutor, type Inputs, type NamedTensorsMap } from './executor';
import type { Signature, Topology } from './graph-types';
import type { TensorInfo } from './outline';

type Url = string | io.IOHandler | io.IOHandlerSync;
type Loaded<T extends Url> = T extends io.IOHandlerSync ? boolean : Promise<boolean>;
/** Any value but `null` and `undefined`, as TensorFlow.js types what a model's file says. */
type Json = NonNullable<unknown>;

async function withWeightData(artifacts: io.ModelArtifacts): Promise<io.ModelArtifacts> {
  const { getWeightStream, ...rest } = artifacts;
  if (!getWeightStream) return artifacts;
  const [reader, chunks] = [getWeightStream().getReader(), [] as ArrayBuffer[]];
  for (let next = await reader.read(); !next.done; next = await reader.read()) chunks.push(next.value);
  return { ...rest, weightData: io.CompositeArrayBuffer.join(chunks) };
}

function theOnly(handlers: io.IOHandler[], url: string): io.IOHandler | undefined {
  if (handlers.length > 1) throw new Error(`${handlers.length} handlers are registered for '${url}'`);
  return handlers[0];
}

/** A model that was converted from a TensorFlow graph. It is compiled in its first runs. */
export class GraphModel<ModelURL extends Url = string | io.IOHandler> implements InferenceModel {
  // Libraries reach for these private names, and for `findIOHandler`.
  private handler: io.IOHandler | io.IOHandlerSync | undefined;
  private artifacts: io.ModelArtifacts = {};
  private executor: GraphExecutor | undefined;
  private readonly loadOptions: io.LoadOptions;

  /** `loadGraphModel` is the usual way to make one. */
  constructor(
    private readonly modelUrl: ModelURL,
    loadOptions?: io.LoadOptions,
    private readonly tfio: Pick<typeof io, 'getLoadHandlers' | 'getSaveHandlers' | 'browserHTTPRequest'> = io,
  ) {
    this.loadOptions = loadOptions ?? {};
  }

  get modelVersion(): string {
    if (!this.executor) return 'n/a';
    const { versions } = this.artifacts.modelTopology as Topology;
    return `${versions?.producer}.${versions?.minConsumer}`;
  }

  /** The names of the inputs, in the order in which a list of tensors is taken. */
  get inputNodes(): string[] {
    return [...this.loaded().inputNodes];
  }

  /** The names of the outputs, in the order in which they are given. */
  get outputNodes(): string[] {
    return [...this.loaded().outputNodes];
  }

  get inputs(): TensorInfo[] {
    return [...this.loaded().inputs];
  }

  get outputs(): TensorInfo[] {
    return [...this.loaded().outputs];
  }

  /** By name. They stay the model's. */
  get weights(): NamedTensorsMap {
    return this.loaded().weightMap;
  }

  get metadata(): Json {
    return this.artifacts.userDefinedMetadata as Json;
  }

  get modelSignature(): Json {
    return signatureOf(this.artifacts) as Json;
  }

  get modelStructuredOutputKeys(): Json {
    return this.artifacts.userDefinedMetadata?.structuredOutputKeys as Json;
  }

  /** Reads the model from where the constructor was told. With a synchronous handler, it is synchronous. */
  load(): Loaded<ModelURL> {
    this.findIOHandler();
    if (!this.handler?.load) throw new Error('the handler that was given has no load method');
    const artifacts = this.handler.load();
    const isPending = typeof (artifacts as Promise<unknown>)?.then === 'function';
    const loaded = isPending ? this.loadLater(artifacts) : this.loadSync(artifacts as io.ModelArtifacts);
    return loaded as Loaded<ModelURL>;
  }

  /** Takes a model that has been read already. */
  loadSync(artifacts: io.ModelArtifacts): boolean {
    let executor: GraphExecutor;
    try {
      executor = new GraphExecutor(artifacts, signatureOf(artifacts));
    } catch (cause) {
      const source = typeof this.modelUrl === 'string' ? ` at ${this.modelUrl.split('?')[0]}` : '';
      throw new Error(`cannot load the graph model${source}: ${(cause as Error).message}`, { cause });
    }
    this.executor?.dispose();
    [this.executor, this.artifacts] = [executor, artifacts];
    return true;
  }

  /** Saves the model as it was loaded. */
  async save(handlerOrURL: io.IOHandler | string, _config?: io.SaveConfig): Promise<io.SaveResult> {
    this.loaded();
    const isUrl = typeof handlerOrURL === 'string';
    const handler = isUrl ? theOnly(this.tfio.getSaveHandlers(handlerOrURL), handlerOrURL) : handlerOrURL;
    if (handler?.save) return handler.save(await withWeightData(this.artifacts));
    throw new Error(isUrl ? `no handler can save to '${handlerOrURL}'` : 'the handler has no save method');
  }

  /**
   * Computes all of the model's outputs.
   * @param inputs one tensor, a list in the order of `inputNodes`, or tensors by name.
   * @returns tensors by name if the model has structured outputs, and else as `execute`.
   */
  predict(inputs: Inputs, _config?: ModelPredictConfig): Tensor | Tensor[] | NamedTensorMap {
    const outputs = this.execute(inputs);
    const keys = this.modelStructuredOutputKeys as string[] | undefined;
    return keys ? Object.fromEntries([outputs].flat().map((tensor, i) => [keys[i], tensor])) : outputs;
  }

  /** As `predict`. Only a registered op that returns a promise needs it. */
  predictAsync(inputs: Inputs, config?: ModelPredictConfig): Promise<Tensor | Tensor[] | NamedTensorMap> {
    return withAsyncOps(() => this.predict(inputs, config));
  }

  /**
   * Computes the named outputs or inner nodes, or else all the outputs. Loops and branches run too.
   * @returns a list, unless there is only one.
   */
  execute(inputs: Inputs, outputs?: string | string[]): Tensor | Tensor[] {
    const results = this.loaded().execute(inputs, [outputs || []].flat());
    return results.length === 1 ? results[0] : results;
  }

  /** As `execute`. Only a registered op that returns a promise needs it. */
  executeAsync(inputs: Inputs, outputs?: string | string[]): Promise<Tensor | Tensor[]> {
    return withAsyncOps(() => this.execute(inputs, outputs));
  }

  /** The outputs of each node in the last run with the flag `KEEP_INTERMEDIATE_TENSORS`. */
  getIntermediateTensors(): NamedTensorsMap {
    return this.loaded().intermediates as NamedTensorsMap;
  }

  disposeIntermediateTensors(): void {
    this.loaded().disposeIntermediateTensors();
  }

  /** Frees the weights, the tables and what was compiled. */
  dispose(): void {
    this.executor?.dispose();
  }

  private findIOHandler(): void {
    const { modelUrl: url, loadOptions, tfio } = this;
    if (typeof url !== 'string') this.handler = url;
    else
      this.handler =
        theOnly(tfio.getLoadHandlers(url, loadOptions), url) ?? tfio.browserHTTPRequest(url, loadOptions);
  }

  private async loadLater(pending: io.ModelArtifacts | Promise<io.ModelArtifacts>): Promise<boolean> {
    const artifacts = await pending;
    const whole = await withWeightData(artifacts);
    await ready();
    this.loadSync(whole);
    // Weights that were streamed are not held on the host.
    this.artifacts = artifacts;
    return true;
  }

  private loaded(): GraphExecutor {
    if (!this.executor) throw new Error('the graph model has not been loaded');
    return this.executor;
  }
}

/** Older converters put it among the metadata. */
function signatureOf({ userDefinedMetadata, signature }: io.ModelArtifacts): Signature | undefined {
  return userDefinedMetadata?.signature ?? signature;
}
