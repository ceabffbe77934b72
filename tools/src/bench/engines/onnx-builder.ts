import { permute, scalar, sizeOf, type HostTensor } from '../host-tensor';
import type { Activation, Builder, Layer } from '../workloads/builder';
import type { Attributes, OnnxFile } from './onnx-file';

export interface OnnxValue {
  name: string;
  /** Images are NCHW from input to output, so that the graph holds no transposes for them. */
  isImage?: boolean;
}

export function onnxBuilder(file: OnnxFile): Builder<OnnxValue> {
  const constant = (values: HostTensor): OnnxValue => ({ name: file.constant(values) });
  const integers = (values: number[]): OnnxValue => ({
    name: file.constant({ shape: [values.length], data: BigInt64Array.from(values, BigInt) }),
  });
  const node = (op: string, inputs: OnnxValue[], attributes?: Attributes): OnnxValue => {
    const names = inputs.map(({ name }) => name);
    return { name: file.node(op, names, attributes), isImage: inputs[0].isImage };
  };
  const plain =
    (op: string) =>
    (...inputs: OnnxValue[]): OnnxValue =>
      node(op, inputs);
  const window = (size: number, stride: number): Attributes => ({
    kernel_shape: [size, size],
    strides: [stride, stride],
    auto_pad: 'SAME_UPPER',
  });
  const activations: Record<Activation, Layer<OnnxValue>> = {
    linear: (x) => x,
    relu: plain('Relu'),
    relu6: (x) => node('Clip', [x, constant(scalar(0)), constant(scalar(6))]),
  };

  return {
    input: (values) => ({ name: file.input(values) }),
    image: (values) => ({ name: file.input(permute(values, [0, 3, 1, 2])), isImage: true }),
    indices: ({ shape, data }) => ({ name: file.input({ shape, data: BigInt64Array.from(data, BigInt) }) }),
    constant,
    convolution({ filter, bias, stride, depthwise, activation }) {
      const [size, , channels] = filter.shape;
      const weights = [constant(permute(filter, depthwise ? [2, 3, 0, 1] : [3, 2, 0, 1])), constant(bias)];
      const attributes = { ...window(size, stride), group: depthwise ? channels : 1 };
      return (x) => activations[activation](node('Conv', [x, ...weights], attributes));
    },
    dense(weights, bias) {
      const operands = [constant(weights), constant(bias)];
      return (x) => node('Gemm', [x, ...operands]);
    },
    add: plain('Add'),
    sub: plain('Sub'),
    mul: plain('Mul'),
    div: plain('Div'),
    matMul: plain('MatMul'),
    relu: activations.relu,
    tanh: plain('Tanh'),
    sigmoid: plain('Sigmoid'),
    erf: plain('Erf'),
    sqrt: plain('Sqrt'),
    square: (x) => node('Pow', [x, constant(scalar(2))]),
    softmax: plain('Softmax'),
    mean: (x) => node('ReduceMean', [x], { axes: [-1], keepdims: 1 }),
    sum: (x, axis) => node('ReduceSum', [x, integers([axis])], { keepdims: 0 }),
    reshape: (x, shape) => node('Reshape', [x, integers(shape)]),
    transpose: (x, perm) => node('Transpose', [x], { perm }),
    scatterND(indices, updates, shape) {
      const zeros = constant({ shape, data: new Float32Array(sizeOf(shape)) });
      return node('ScatterND', [zeros, indices, updates], { reduction: 'add' });
    },
    maxPool: (x, size, stride) => node('MaxPool', [x], window(size, stride)),
    globalAveragePool: (x) => ({ ...node('Flatten', [node('GlobalAveragePool', [x])]), isImage: false }),
  };
}
