import { decodeText } from '../files/text';
import type { FormatOptions } from '../format';
import type { ModelData } from '../model-data';
import { type Decoded, Messages } from '../protobuf/messages';
import type { GraphDef } from '../tensorflow/graph-def';
import { importStored } from '../tensorflow/import-stored';
import { GRAPH_ENUMS, GRAPH_MESSAGES } from './graph-messages';

const messages = new Messages('tensorflow', GRAPH_MESSAGES, GRAPH_ENUMS);

function importFrozen(graph: Decoded<typeof GRAPH_MESSAGES, 'GraphDef'>, options: FormatOptions): ModelData {
  return importStored({ graphDef: graph as GraphDef, weights: new Map() }, options);
}

export function readBinary(main: Uint8Array, options: FormatOptions): ModelData {
  return importFrozen(messages.decode('GraphDef', main), options);
}

export function readText(main: Uint8Array, options: FormatOptions): ModelData {
  return importFrozen(messages.parse('GraphDef', decodeText(main)), options);
}
