import { modelInMemory, type ModelInMemory } from '@isotensor/models/internal';
import { dispose, env, io, keep, type NamedTensorMap, Tensor } from '@isotensor/tfjs-core';
import type { Signature, Topology } from './graph-types';
import { infoOf, type Outline, outlineOf, type Port, type TensorInfo } from './outline';

export type NamedTensorsMap = Record<string, Tensor[]>;
export type Inputs = Tensor | Tensor[] | NamedTensorMap;

const KEEP_FLAG = 'KEEP_INTERMEDIATE_TENSORS';
env().registerFlag(KEEP_FLAG, () => false);

function bytesOf(weightData: io.WeightData | undefined): Uint8Array {
  const [first, ...others] = [weightData ?? []].flat();
  const isWhole = first && others.length === 0 && !ArrayBuffer.isView(first);
  return new Uint8Array(isWhole ? first : io.CompositeArrayBuffer.join(weightData));
}

function nodesOf({ modelTopology }: io.ModelArtifacts): NonNullable<Topology['node']> {
  const nodes = (modelTopology as Topology | undefined)?.node;
  if (Array.isArray(nodes)) return nodes;
  throw new Error(
    'it is not a graph model: its topology has no list of nodes. A layers model loads with loadLayersModel.',
  );
}

function tensorName(ports: readonly Port[], name: string): string {
  return ports.find(({ key }) => key === name)?.tensorName ?? name;
}

/** Runs a model by TensorFlow.js's names for its inputs and outputs. Libraries read its fields. */
export class GraphExecutor {
  readonly graph: Outline;
  readonly weightMap: NamedTensorsMap;
  readonly inputs: TensorInfo[];
  readonly outputs: TensorInfo[];
  readonly inputNodes: string[];
  readonly outputNodes: string[];
  intermediates: NamedTensorsMap | null = null;
  private readonly model: ModelInMemory['model'];

  constructor(artifacts: io.ModelArtifacts, signature: Signature | undefined) {
    const nodes = nodesOf(artifacts);
    const { model, weights } = modelInMemory({
      graphDef: artifacts.modelTopology as object,
      specs: artifacts.weightSpecs ?? [],
      bytes: bytesOf(artifacts.weightData),
      signature,
      initializer: artifacts.modelInitializer,
      initializerSignature: artifacts.initializerSignature,
    });
    this.model = model;
    try {
      this.graph = outlineOf(nodes, signature);
    } catch (cause) {
      model.dispose();
      throw new Error("its signature or a node's list of inputs is damaged", { cause });
    }
    const { inputs, outputs } = this.graph;
    this.weightMap = Object.fromEntries([...weights].map(([name, tensor]) => [name, [tensor]]));
    [this.inputs, this.outputs] = [inputs, outputs].map((ports) => ports.map(infoOf));
    [this.inputNodes, this.outputNodes] = [inputs, outputs].map((ports) => ports.map(({ key }) => key));
  }

  /** @param outputs keys of the signature, or nodes. None stands for all of the model's outputs. */
  execute(inputs: Inputs, outputs: readonly string[] = []): Tensor[] {
    const ports = this.graph.outputs;
    const names = (outputs.length > 0 ? outputs : this.outputNodes).map((name) => tensorName(ports, name));
    const feeds = this.feedsOf(inputs);
    const onNode = env().getBool(KEEP_FLAG) ? this.keepingIntermediates(feeds) : undefined;
    const results = this.model.runSync(feeds, names, { onNode });
    return names.map((name) => results[name]);
  }

  disposeIntermediateTensors(): void {
    dispose(Object.values(this.intermediates ?? {}).flat());
    this.intermediates = null;
  }

  dispose(): void {
    this.disposeIntermediateTensors();
    this.model.dispose();
  }

  private feedsOf(inputs: Inputs): NamedTensorMap {
    const ports = this.graph.inputs.filter(({ isResource }) => !isResource);
    if (!(inputs instanceof Tensor) && !Array.isArray(inputs)) {
      const named = Object.entries(inputs ?? {});
      return Object.fromEntries(named.map(([name, tensor]) => [tensorName(ports, name), tensor]));
    }
    const list = [inputs].flat();
    if (list.length !== ports.length) {
      const keys = ports.map(({ key }) => `'${key}'`).join(', ');
      throw new Error(`the model takes ${ports.length} inputs (${keys}), but was given ${list.length}`);
    }
    return Object.fromEntries(ports.map((port, i) => [port.tensorName, list[i]]));
  }

  private keepingIntermediates(
    feeds: NamedTensorMap,
  ): (node: { name: string; outputs: readonly Tensor[] }) => void {
    this.disposeIntermediateTensors();
    const kept: NamedTensorsMap = (this.intermediates = {});
    const note = ({ name, outputs }: { name: string; outputs: readonly Tensor[] }): void => {
      // In a loop, the last turn counts.
      if (Object.hasOwn(kept, name)) dispose(kept[name]);
      kept[name] = outputs.map((tensor) => keep(tensor.clone()));
    };
    for (const [name, outputs] of Object.entries(this.weightMap)) note({ name, outputs });
    for (const [name, fed] of Object.entries(feeds)) note({ name: name.replace(/:0$/, ''), outputs: [fed] });
    return note;
  }
}
