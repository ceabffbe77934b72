import protobuf from 'protobufjs';
import type { HostTensor } from '../host-tensor';

/** The fields of the ONNX format that we write. */
const SCHEMA = `
  syntax = "proto2";
  message Model { optional int64 irVersion = 1; optional Graph graph = 7; repeated OpSet opSets = 8; }
  message OpSet { optional int64 version = 2; }
  message Graph {
    repeated Node nodes = 1; optional string name = 2; repeated Tensor constants = 5;
    repeated Value inputs = 11; repeated Value outputs = 12;
  }
  message Node {
    repeated string inputs = 1; repeated string outputs = 2; optional string op = 4;
    repeated Attribute attributes = 5;
  }
  message Attribute {
    optional string name = 1; optional int64 integer = 3; optional string text = 4;
    repeated int64 integers = 8; optional int32 kind = 20;
  }
  message Tensor {
    repeated int64 shape = 1; optional int32 dtype = 2; optional string name = 8; optional bytes bytes = 9;
  }
  message Value { optional string name = 1; optional Type type = 2; }
  message Type { optional TensorType tensor = 1; }
  message TensorType { optional int32 dtype = 1; optional Shape shape = 2; }
  message Shape { repeated Axis axes = 1; }
  message Axis { optional int64 length = 1; }
`;
const IR_VERSION = 8;
const OP_SET = 17;
const DTYPE_CODES = { float32: 1, int64: 7 };
const ATTRIBUTE_KINDS = { integer: 2, text: 3, integers: 7 };

export type OnnxTensor = HostTensor<Float32Array | BigInt64Array>;
export type Attributes = Record<string, number | string | number[]>;

export function dtypeOf({ data }: OnnxTensor): 'float32' | 'int64' {
  return data.BYTES_PER_ELEMENT === 8 ? 'int64' : 'float32';
}

function encodeAttribute([name, value]: [string, Attributes[string]]): object {
  const field = typeof value === 'number' ? 'integer' : typeof value === 'string' ? 'text' : 'integers';
  return { name, kind: ATTRIBUTE_KINDS[field], [field]: value };
}

/** Collects a graph and writes it as an ONNX file. Each method returns the name of the value that it added. */
export class OnnxFile {
  readonly inputs = new Map<string, OnnxTensor>();
  private readonly constants: object[] = [];
  private readonly nodes: object[] = [];

  input(tensor: OnnxTensor): string {
    const name = `input${this.inputs.size}`;
    this.inputs.set(name, tensor);
    return name;
  }

  constant(tensor: OnnxTensor): string {
    const name = `constant${this.constants.length}`;
    const { shape, data } = tensor;
    const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
    this.constants.push({ name, shape, bytes, dtype: DTYPE_CODES[dtypeOf(tensor)] });
    return name;
  }

  node(op: string, inputs: string[], attributes: Attributes = {}): string {
    const name = `${op}${this.nodes.length}`;
    this.nodes.push({
      op,
      inputs,
      outputs: [name],
      attributes: Object.entries(attributes).map(encodeAttribute),
    });
    return name;
  }

  encode(output: string): Uint8Array {
    const inputs = [...this.inputs].map(([name, tensor]) => {
      const shape = { axes: tensor.shape.map((length) => ({ length })) };
      return { name, type: { tensor: { dtype: DTYPE_CODES[dtypeOf(tensor)], shape } } };
    });
    const outputs = [{ name: output, type: { tensor: { dtype: DTYPE_CODES.float32 } } }];
    const graph = { name: 'workload', nodes: this.nodes, constants: this.constants, inputs, outputs };
    const model = { irVersion: IR_VERSION, opSets: [{ version: OP_SET }], graph };
    return protobuf.parse(SCHEMA).root.lookupType('Model').encode(model).finish();
  }
}
