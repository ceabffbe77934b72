// A GraphDef that holds its own weights.
import { decodeText } from '../files/text';
import type { Format, FormatOptions } from '../format';
import type { ModelData } from '../model-data';
import { leadingFields, type WireField } from '../protobuf/leading-fields';
import { leadingName } from '../protobuf/leading-name';
import { type Decoded, Messages } from '../protobuf/messages';
import type { GraphDef } from '../tensorflow/graph-def';
import { importStored } from '../tensorflow/import-stored';
import { GRAPH_ENUMS, GRAPH_MESSAGES } from './graph-messages';

const messages = new Messages('tensorflow', GRAPH_MESSAGES, GRAPH_ENUMS);

/** Other formats start with a list of messages too, but have no name of an op as their second field. */
function isNode({ number, bytes }: WireField): boolean {
  const op = leadingFields(bytes, 16).find((field) => field.number === 2)?.bytes;
  return number === 1 && /^[A-Za-z_][\w>.-]*$/.test(new TextDecoder().decode(op?.subarray(0, 256)));
}

function importFrozen(graph: Decoded<typeof GRAPH_MESSAGES, 'GraphDef'>, options: FormatOptions): ModelData {
  return importStored({ graphDef: graph as GraphDef, weights: new Map() }, options);
}

const common = { name: 'frozen GraphDef', options: ['inputs', 'outputs'] } as const;

export const binaryGraph: Format = {
  ...common,
  mainNames: ['model.pb', 'frozen_inference_graph.pb'],
  extensions: ['.pb'],
  recognizes: (start) => leadingFields(start).some(isNode),
  read: async (main, _, options) => importFrozen(messages.decode('GraphDef', main), options),
};

export const textGraph: Format = {
  ...common,
  mainNames: ['model.pbtxt'],
  extensions: ['.pbtxt', '.txtpb', '.textproto'],
  recognizes: (start) => ['node', 'library', 'versions'].includes(leadingName(start) ?? ''),
  read: async (main, _, options) => importFrozen(messages.parse('GraphDef', decodeText(main)), options),
};
