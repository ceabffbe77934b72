// What a SavedModel offers, read without its graphs.
import type { DataType } from '@isotensor/core';
import type { ModelFiles } from '../files/model-files';
import { decodeText } from '../files/text';
import { GRAPH_ENUMS, typeName } from '../frozen-graph/graph-messages';
import { Messages } from '../protobuf/messages';
import { toDataType, toShape } from '../tensorflow/attribute-values';
import { signaturesOf } from './choices';
import { type Message, messages } from './messages';

export interface SignatureTensor {
  readonly name: string;
  readonly dtype: DataType | undefined;
  /** Such as `DT_INT64`. */
  readonly tfDtype: string;
  /** Empty where the rank is not known. */
  readonly shape: number[];
}

type Side = Record<string, SignatureTensor>;

interface Offer {
  readonly tags: string[];
  readonly signatureDefs: Record<string, { inputs: Side; outputs: Side }>;
}

const outlines = new Messages(
  'tensorflow',
  { ...messages.table, MetaGraphDef: { ...messages.table.MetaGraphDef, graphDef: 'skipped' } },
  GRAPH_ENUMS,
);

/** By key, since the order of a map in the file is an accident. */
function mapSorted<T, U>(entries: Iterable<[string, T]>, map: (value: T) => U): Record<string, U> {
  const sorted = [...entries].sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(sorted.map(([key, value]) => [key, map(value)]));
}

function sideOf(side: Message<'SignatureDef'>['inputs']): Side {
  return mapSorted(Object.entries(side), ({ name = '', dtype, tensorShape }) => ({
    name,
    dtype: toDataType(dtype),
    tfDtype: `DT_${typeName(dtype).toUpperCase()}`,
    shape: toShape(tensorShape) ?? [],
  }));
}

/** The tags and the signatures of each graph. */
export async function readSignatures(files: ModelFiles): Promise<Offer[]> {
  const present = files.mainName === undefined ? await files.list() : [files.mainName];
  const name = ['saved_model.pb', 'saved_model.pbtxt'].find((usual) => present?.includes(usual));
  if (!name) throw new Error('it is not a folder with a saved_model.pb');
  const bytes = await files.readMain(name);
  const { metaGraphs } = name.endsWith('.pb')
    ? outlines.decode('SavedModel', bytes)
    : outlines.parse('SavedModel', decodeText(bytes));
  return metaGraphs.map((graph) => ({
    tags: [...(graph.metaInfoDef?.tags ?? [])],
    signatureDefs: mapSorted(signaturesOf(graph), ({ inputs, outputs }) => ({
      inputs: sideOf(inputs),
      outputs: sideOf(outputs),
    })),
  }));
}
