// Makes the ops methods of Tensor, which cannot import them itself.
import { dataToGPU } from '../helpers/data-to-gpu';
import { print } from '../helpers/print';
import * as ops from '../ops';
import { resizeBilinear, resizeNearestNeighbor } from '../ops/image/resize';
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

/**
 * The ops that take the tensor first, and have their own name as a method. They are named one by one, since a
 * look-up by name would put a second table of all the ops into every bundle.
 */
// prettier-ignore
const SAME_NAME = [
  ops.abs, ops.acos, ops.acosh, ops.add, ops.all, ops.angle, ops.any, ops.argMax, ops.argMin, ops.argSort,
  ops.asin, ops.asinh, ops.atan, ops.atan2, ops.atanh, ops.avgPool, ops.batchNorm, ops.batchToSpaceND,
  ops.broadcastTo, ops.cast, ops.ceil, ops.clipByValue, ops.clone, ops.conj, ops.conv1d, ops.conv2d,
  ops.conv2dTranspose, ops.cos, ops.cosh, ops.cumprod, ops.cumsum, ops.depthToSpace, ops.depthwiseConv2d,
  ops.dilation2d, ops.div, ops.divNoNan, ops.dot, ops.elu, ops.equal, ops.erf, ops.euclideanNorm, ops.exp,
  ops.expandDims, ops.expm1, ops.fft, ops.floor, ops.floorDiv, ops.gather, ops.gelu, ops.greater,
  ops.greaterEqual, ops.ifft, ops.irfft, ops.isFinite, ops.isInf, ops.isNaN, ops.layerNorm, ops.leakyRelu,
  ops.less, ops.lessEqual, ops.localResponseNormalization, ops.log, ops.log1p, ops.logicalAnd, ops.logicalNot,
  ops.logicalOr, ops.logicalXor, ops.logSigmoid, ops.logSoftmax, ops.logSumExp, ops.matMul, ops.max,
  ops.maximum, ops.maxPool, ops.mean, ops.min, ops.minimum, ops.mirrorPad, ops.mod, ops.mul, ops.neg,
  ops.norm, ops.notEqual, ops.oneHot, ops.onesLike, ops.pad, ops.pool, ops.pow, ops.prelu, ops.prod,
  ops.reciprocal, ops.relu, ops.relu6, ops.reshape, ops.reverse, ops.rfft, ops.round, ops.rsqrt, ops.selu,
  ops.separableConv2d, ops.sigmoid, ops.sign, ops.sin, ops.sinh, ops.slice, ops.softmax, ops.softplus,
  ops.sort, ops.spaceToBatchND, ops.split, ops.sqrt, ops.square, ops.squaredDifference, ops.squeeze, ops.step,
  ops.stridedSlice, ops.sub, ops.sum, ops.tan, ops.tanh, ops.tile, ops.topk, ops.transpose, ops.unique,
  ops.unsortedSegmentSum, ops.unstack, ops.variable, ops.zerosLike,
];

/** The names of those. It compiles only while each op takes what its method passes on. */
type SameName = Fitting<
  Exclude<keyof ChainedOps & keyof typeof ops, 'where' | 'concat' | 'stack'>,
  typeof ops
>;

type Fitting<Names extends keyof ChainedOps, Ops extends Functions<Names>> = Names & keyof Ops;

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
  resizeBilinear,
  resizeNearestNeighbor,
};

function addMethod(name: string, op: (x: never, ...args: never) => unknown): void {
  function value(this: Tensor, ...args: unknown[]): unknown {
    return (op as (...all: unknown[]) => unknown)(this, ...args);
  }
  Object.defineProperty(Tensor.prototype, name, { value, writable: true, configurable: true });
}

for (const op of SAME_NAME) addMethod(op.name, op);
for (const [name, op] of Object.entries(OTHERS)) addMethod(name, op);
addMethod('buffer', async (x: Tensor) => buffer(x.shape, x.dtype, await x.data()));
addMethod('bufferSync', (x: Tensor) => buffer(x.shape, x.dtype, x.dataSync()));
addMethod('dataToGPU', dataToGPU);

// Without an export, esbuild takes the file for CommonJS and wraps all that it imports.
export {};
