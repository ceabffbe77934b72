// The messages of TensorFlow's GraphDef, by their field numbers.
import type { EnumTable, MessageTable } from '../protobuf/descriptors';

/** From 1 on. */
const TYPE_NAMES =
  `FLOAT DOUBLE INT32 UINT8 INT16 INT8 STRING COMPLEX64 INT64 BOOL QINT8 QUINT8 QINT32 BFLOAT16 QINT16
  QUINT16 UINT16 COMPLEX128 HALF RESOURCE VARIANT UINT32 UINT64 FLOAT8_E5M2 FLOAT8_E4M3FN FLOAT8_E4M3FNUZ
  FLOAT8_E4M3B11FNUZ FLOAT8_E5M2FNUZ INT4 UINT4 INT2 UINT2`.split(/\s+/);

export function typeName(type: number | undefined = 0): string {
  return TYPE_NAMES[type - 1]?.toLowerCase() ?? `number ${type}`;
}

export const GRAPH_ENUMS: EnumTable = {
  DataType: Object.fromEntries([
    ['DT_INVALID', 0],
    ...TYPE_NAMES.flatMap((name, i) => [
      [`DT_${name}`, i + 1],
      [`DT_${name}_REF`, i + 101],
    ]),
  ]),
};

export const GRAPH_MESSAGES = {
  GraphDef: {
    node: [1, 'NodeDef[]'],
    library: [2, 'FunctionDefLibrary'],
    versions: [4, 'VersionDef'],
    version: 'skipped',
    debugInfo: 'skipped',
  },
  VersionDef: { producer: [1, 'int32'], minConsumer: 'skipped', badConsumers: 'skipped' },
  NodeDef: {
    name: [1, 'string'],
    op: [2, 'string'],
    input: [3, 'string[]'],
    attr: [5, 'map<AttrValue>'],
    device: 'skipped',
    experimentalDebugInfo: 'skipped',
    experimentalType: 'skipped',
  },
  AttrValue: {
    list: [1, 'ListValue'],
    s: [2, 'bytes'],
    i: [3, 'int64'],
    f: [4, 'float'],
    b: [5, 'bool'],
    type: [6, 'DataType'],
    shape: [7, 'TensorShapeProto'],
    tensor: [8, 'TensorProto'],
    placeholder: [9, 'string'],
    func: [10, 'NameAttrList'],
  },
  ListValue: {
    s: [2, 'bytes[]'],
    i: [3, 'int64[]'],
    f: [4, 'float[]'],
    b: [5, 'bool[]'],
    type: [6, 'DataType[]'],
    shape: [7, 'TensorShapeProto[]'],
    tensor: [8, 'TensorProto[]'],
    func: [9, 'NameAttrList[]'],
  },
  NameAttrList: { name: [1, 'string'], attr: [2, 'map<AttrValue>'] },
  TensorShapeProto: { dim: [2, 'Dim[]'], unknownRank: [3, 'bool'] },
  Dim: { size: [1, 'int64'], name: 'skipped' },
  TensorProto: {
    dtype: [1, 'DataType'],
    tensorShape: [2, 'TensorShapeProto'],
    tensorContent: [4, 'bytes'],
    floatVal: [5, 'float[]'],
    doubleVal: [6, 'double[]'],
    intVal: [7, 'int32[]'],
    stringVal: [8, 'bytes[]'],
    scomplexVal: [9, 'float[]'],
    int64Val: [10, 'int64[]'],
    boolVal: [11, 'bool[]'],
    dcomplexVal: [12, 'double[]'],
    halfVal: [13, 'int32[]'],
    uint32Val: [16, 'uint32[]'],
    uint64Val: [17, 'uint64[]'],
    versionNumber: 'skipped',
    resourceHandleVal: 'skipped',
    variantVal: 'skipped',
    float8Val: 'skipped',
  },
  FunctionDefLibrary: { function: [1, 'FunctionDef[]'], gradient: 'skipped', registeredGradients: 'skipped' },
  FunctionDef: {
    signature: [1, 'OpDef'],
    nodeDef: [3, 'NodeDef[]'],
    ret: [4, 'map<string>'],
    controlRet: [6, 'map<string>'],
    attr: 'skipped',
    argAttr: 'skipped',
    resourceArgUniqueId: 'skipped',
  },
  OpDef: {
    name: [1, 'string'],
    inputArg: [2, 'ArgDef[]'],
    outputArg: [3, 'ArgDef[]'],
    isStateful: [17, 'bool'],
    controlOutput: [20, 'string[]'],
    attr: 'skipped',
    summary: 'skipped',
    description: 'skipped',
    deprecation: 'skipped',
    isAggregate: 'skipped',
    isCommutative: 'skipped',
    allowsUninitializedInput: 'skipped',
    isDistributedCommunication: 'skipped',
  },
  ArgDef: {
    name: [1, 'string'],
    type: [3, 'DataType'],
    typeAttr: [4, 'string'],
    numberAttr: [5, 'string'],
    typeListAttr: [6, 'string'],
    description: 'skipped',
    handleData: 'skipped',
    isRef: 'skipped',
    experimentalFullType: 'skipped',
  },
} as const satisfies MessageTable;
