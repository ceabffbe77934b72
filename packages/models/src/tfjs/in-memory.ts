// A graph model whose files have been read already, loaded as leniently as TensorFlow.js does.
import type { Tensor } from '@isotensor/core';
import { Model } from '../model';
import { checkRepeats } from '../model-data';
import type { GraphDef } from '../tensorflow/graph-def';
import { importGraph } from '../tensorflow/import-graph';
import { forInference } from './graph-model';
import { withInitializer } from './initializer';
import { cutWeights } from './shards';
import { storedWeight } from './stored-weight';

interface Parts {
  readonly graphDef: GraphDef;
  /** The entries of the manifest's groups, in order. */
  readonly specs: readonly unknown[];
  readonly bytes: Uint8Array;
  /** It only tells which inputs are the initializer's tables. */
  readonly signature?: unknown;
  readonly initializer?: unknown;
  readonly initializerSignature?: unknown;
}

export interface ModelInMemory {
  /** It knows nodes by their own names alone. An op that cannot run is refused when an output needs it. */
  readonly model: Model;
  /** By their names in the manifest. They stay the model's. */
  readonly weights: ReadonlyMap<string, Tensor>;
}

export function modelInMemory({ graphDef, specs, bytes, signature, ...rest }: Parts): ModelInMemory {
  const listed = cutWeights(specs.map(storedWeight), [bytes], "the weights' data");
  const weights = new Map(listed.map(({ name, weight }) => [name, weight]));
  const stored = { graphDef: forInference(graphDef), signature, weights };
  const whole = withInitializer(stored, rest.initializer, rest.initializerSignature);
  const data = importGraph({ ...whole, signature: undefined });
  checkRepeats(data.weights);
  const model = new Model({ ...data, program: { ...data.program, outputs: [] } });
  const tensors = new Map([...data.weights].map(([variable, weight]) => [weight, model.weightOf(variable)]));
  const named = [...weights].map(([name, weight]) => [name, tensors.get(weight)] as const);
  return { model, weights: new Map(named.filter((entry): entry is [string, Tensor] => Boolean(entry[1]))) };
}
