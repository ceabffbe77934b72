// The messages of a SavedModel and of its checkpoint, by their field numbers.
import { GRAPH_ENUMS, GRAPH_MESSAGES } from '../frozen-graph/graph-messages';
import { type Decoded, Messages } from '../protobuf/messages';

export const messages = new Messages(
  'tensorflow',
  {
    ...GRAPH_MESSAGES,
    SavedModel: { savedModelSchemaVersion: [1, 'int64'], metaGraphs: [2, 'MetaGraphDef[]'] },
    MetaGraphDef: {
      metaInfoDef: [1, 'MetaInfoDef'],
      graphDef: [2, 'GraphDef'],
      saverDef: [3, 'SaverDef'],
      collectionDef: [4, 'map<CollectionDef>'],
      signatureDef: [5, 'map<SignatureDef>'],
      assetFileDef: [6, 'AssetFileDef[]'],
      objectGraphDef: 'skipped',
    },
    MetaInfoDef: {
      tags: [4, 'string[]'],
      metaGraphVersion: 'skipped',
      strippedOpList: 'skipped',
      anyInfo: 'skipped',
      tensorflowVersion: 'skipped',
      tensorflowGitVersion: 'skipped',
      strippedDefaultAttrs: 'skipped',
      functionAliases: 'skipped',
    },
    SaverDef: {
      restoreOpName: [3, 'string'],
      filenameTensorName: 'skipped',
      saveTensorName: 'skipped',
      maxToKeep: 'skipped',
      sharded: 'skipped',
      keepCheckpointEveryNHours: 'skipped',
      version: 'skipped',
    },
    CollectionDef: {
      nodeList: [1, 'NodeList'],
      anyList: [5, 'AnyList'],
      bytesList: 'skipped',
      int64List: 'skipped',
      floatList: 'skipped',
    },
    NodeList: { value: [1, 'string[]'] },
    AnyList: { value: [1, 'Any[]'] },
    SignatureDef: {
      inputs: [1, 'map<TensorInfo>'],
      outputs: [2, 'map<TensorInfo>'],
      methodName: 'skipped',
      defaults: 'skipped',
    },
    TensorInfo: {
      name: [1, 'string'],
      dtype: [2, 'DataType'],
      tensorShape: [3, 'TensorShapeProto'],
      cooSparse: 'skipped',
      compositeTensor: 'skipped',
    },
    AssetFileDef: { tensorInfo: [1, 'TensorInfo'], filename: [2, 'string'] },
    BundleHeaderProto: { numShards: [1, 'int32'], endianness: [2, 'int32'] },
    BundleEntryProto: {
      dtype: [1, 'DataType'],
      shape: [2, 'TensorShapeProto'],
      shardId: [3, 'int32'],
      offset: [4, 'int64'],
      size: [5, 'int64'],
      crc32c: [6, 'fixed32'],
      slices: [7, 'TensorSliceProto[]'],
    },
    TensorSliceProto: { extent: [1, 'Extent[]'] },
    Extent: { start: [1, 'int64'], length: [2, 'int64'] },
  },
  GRAPH_ENUMS,
);

export type Message<Name extends keyof typeof messages.table> = Decoded<typeof messages.table, Name>;
