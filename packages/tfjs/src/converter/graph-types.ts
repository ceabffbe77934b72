// TensorFlow's messages, as a model.json spells them.

type Fields<T> = { [Key in keyof T]?: T[Key] | null };
/** A 64-bit integer is usually written as text. */
type Int64 = number | string;

export type ITensorShape = Fields<{ dim: Fields<{ size: Int64; name: string }>[]; unknownRank: boolean }>;

export type ITensor = Fields<
  { dtype: number; tensorShape: ITensorShape; versionNumber: number; tensorContent: Uint8Array } & Lists<{
    floatVal: number;
    doubleVal: number;
    intVal: number;
    stringVal: Uint8Array;
    scomplexVal: number;
    int64Val: Int64;
    boolVal: boolean;
    uint32Val: number;
    uint64Val: Int64;
  }>
>;

type Lists<T> = { [Key in keyof T]: T[Key][] };

interface Attribute {
  s: string;
  i: Int64;
  f: number;
  b: boolean;
  type: number;
  shape: ITensorShape;
  tensor: ITensor;
  func: INameAttrList;
}

export type IAttrValue = Fields<Attribute & { list: Fields<Lists<Attribute>>; placeholder: string }>;

export type INameAttrList = Fields<{ name: string; attr: Record<string, IAttrValue> }>;

export type INodeDef = INameAttrList & Fields<{ op: string; input: string[]; device: string }>;

export type Topology = Fields<{
  node: INodeDef[];
  versions: Fields<{ producer: number; minConsumer: number }>;
}>;

export type Signature = Fields<
  Record<'inputs' | 'outputs', Record<string, Fields<{ name: string; resourceId: number }>>>
>;
