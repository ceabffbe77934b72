// Makes the ops methods of Tensor, which cannot import them itself.
import { dataToGPU } from '../helpers/data-to-gpu';
import { print } from '../helpers/print';
import * as ops from '../ops';
import { buffer, type TensorBuffer } from '../tensor/buffer';
import type { DataType } from '../tensor/dtype';
import type { DataToGPUOptions, GPUData } from '../tensor/gpu-data';
import type { TensorInput } from '../tensor/make';
import type { Rank } from '../tensor/rank';
import { Tensor } from '../tensor/tensor';
import type { ChainedOps } from './signatures';

declare module '../tensor/tensor' {
  // Disposable is inherited, because TypeScript can lose a symbol-named member of a class that is augmented.
  interface Tensor<R extends Rank> extends ChainedOps<R>, Disposable {
    /** A copy of the values that can be read and changed by location. */
    buffer<D extends DataType = 'float32'>(): Promise<TensorBuffer<R, D>>;
    /** As `buffer`, but blocks until a GPU has finished. */
    bufferSync<D extends DataType = 'float32'>(): TensorBuffer<R, D>;
    /** A copy of the values that stays on the GPU: a GPUBuffer on WebGPU, a texture on WebGL. */
    dataToGPU<Buffer = object, Texture = object>(options?: DataToGPUOptions): GPUData<Buffer, Texture>;
  }
}

/** A method takes tensors of any rank, and leaves the check of that to its op. */
type AnyRank<Args> = { [I in keyof Args]: Tensor extends Args[I] ? never : Args[I] };

/** What stands behind some methods: the tensor comes first, and then the method's own arguments. */
type Functions<Names extends keyof ChainedOps> = {
  [Name in Names]: (x: never, ...args: AnyRank<Parameters<ChainedOps[Name]>>) => unknown;
};

/** The ops that take the tensor first, and have their own name as a method. */
// prettier-ignore
const SAME_NAME = [
  'abs', 'acos', 'acosh', 'add', 'all', 'angle', 'any', 'argMax', 'argMin', 'argSort', 'asin', 'asinh',
  'atan', 'atan2', 'atanh', 'avgPool', 'batchNorm', 'batchToSpaceND', 'broadcastTo', 'cast', 'ceil',
  'clipByValue', 'clone', 'conj', 'conv1d', 'conv2d', 'conv2dTranspose', 'cos', 'cosh', 'cumprod', 'cumsum',
  'depthToSpace', 'depthwiseConv2d', 'dilation2d', 'div', 'divNoNan', 'dot', 'elu', 'equal', 'erf',
  'euclideanNorm', 'exp', 'expandDims', 'expm1', 'fft', 'floor', 'floorDiv', 'gather', 'gelu', 'greater',
  'greaterEqual', 'ifft', 'irfft', 'isFinite', 'isInf', 'isNaN', 'layerNorm', 'leakyRelu', 'less',
  'lessEqual', 'localResponseNormalization', 'log', 'log1p', 'logicalAnd', 'logicalNot', 'logicalOr',
  'logicalXor', 'logSigmoid', 'logSoftmax', 'logSumExp', 'matMul', 'max', 'maximum', 'maxPool', 'mean', 'min',
  'minimum', 'mirrorPad', 'mod', 'mul', 'neg', 'norm', 'notEqual', 'oneHot', 'onesLike', 'pad', 'pool', 'pow',
  'prelu', 'prod', 'reciprocal', 'relu', 'relu6', 'reshape', 'reverse', 'rfft', 'round', 'rsqrt', 'selu',
  'separableConv2d', 'sigmoid', 'sign', 'sin', 'sinh', 'slice', 'softmax', 'softplus', 'sort',
  'spaceToBatchND', 'split', 'sqrt', 'square', 'squaredDifference', 'squeeze', 'step', 'stridedSlice', 'sub',
  'sum', 'tan', 'tanh', 'tile', 'topk', 'transpose', 'unique', 'unsortedSegmentSum', 'unstack', 'variable',
  'zerosLike',
] as const;

type SameName = (typeof SAME_NAME)[number];

const withShape = (x: Tensor, ...shape: number[]): unknown => ops.reshape(x, shape);
const flatten = (x: Tensor): unknown => ops.reshape(x, [x.size]);

type Others = Tensor | readonly TensorInput[];

function withOthers(x: Tensor, others: Others): TensorInput[] {
  return [x, ...(Array.isArray(others) ? others : [others])];
}

const OTHERS: Functions<Exclude<keyof ChainedOps, SameName>> = {
  print,
  asType: ops.cast,
  toBool: (x: Tensor) => ops.cast(x, 'bool'),
  toFloat: (x: Tensor) => ops.cast(x, 'float32'),
  toInt: (x: Tensor) => ops.cast(x, 'int32'),
  asScalar: withShape,
  flatten,
  as1D: flatten,
  as2D: withShape,
  as3D: withShape,
  as4D: withShape,
  as5D: withShape,
  reshapeAs: (x: Tensor, like: Tensor) => ops.reshape(x, like.shape),
  where: (x: Tensor, condition: TensorInput, b: TensorInput) => ops.where(condition, x, b),
  concat: (x: Tensor, others: Others, axis?: number) => ops.concat(withOthers(x, others), axis),
  stack: (x: Tensor, others: Others, axis?: number) => ops.stack(withOthers(x, others), axis),
  resizeBilinear: ops.image.resizeBilinear,
  resizeNearestNeighbor: ops.image.resizeNearestNeighbor,
};

function addMethod(name: string, op: (x: never, ...args: never) => unknown): void {
  function value(this: Tensor, ...args: unknown[]): unknown {
    return (op as (...all: unknown[]) => unknown)(this, ...args);
  }
  Object.defineProperty(Tensor.prototype, name, { value, writable: true, configurable: true });
}

for (const name of SAME_NAME) addMethod(name, (ops satisfies Functions<SameName>)[name]);
for (const [name, op] of Object.entries(OTHERS)) addMethod(name, op);
addMethod('buffer', async (x: Tensor) => buffer(x.shape, x.dtype, await x.data()));
addMethod('bufferSync', (x: Tensor) => buffer(x.shape, x.dtype, x.dataSync()));
addMethod('dataToGPU', dataToGPU);
