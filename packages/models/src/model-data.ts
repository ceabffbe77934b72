// What a reader of any format gives: a program, its weights, and the names that its user knows it by.
import { complex, type DataType, type Tensor, tensor, tidy, type TypedArray } from '@isotensor/core';
import type { Program, Resource } from '@isotensor/graph';

/** A constant that is still on the host. It is decoded when it is needed, one at a time. */
export interface Weight {
  readonly shape: readonly number[];
  readonly dtype: DataType;
  /** How many of its elements the file does not hold, since they repeat another. */
  readonly repeats?: number;
  /** Complex numbers alternate their parts. Strings are their bytes. It may be a view of the file. */
  values(): TypedArray | Uint8Array[];
}

/** An input or output of a model. */
export interface ModelTensorInfo {
  readonly name: string;
  /** -1 stands for any size. `undefined` where the file does not tell the rank. */
  readonly shape: readonly number[] | undefined;
  readonly dtype: DataType | undefined;
}

export interface Port extends ModelTensorInfo {
  readonly variable: string;
  /** Whether any sizes may be fed, whatever `shape` says. Its rank still holds. */
  readonly sizesAreHints?: boolean;
}

/** What a model keeps from one run to the next, such as a lookup table. */
export interface State {
  initial?: Weight;
  /** The tensor is borrowed. */
  create(initial: Tensor | undefined): Resource;
}

export interface ModelData {
  readonly program: Program;
  /** By variable. Variables with the same `Weight` share its buffer. */
  readonly weights: ReadonlyMap<string, Weight>;
  /** By variable. Variables with the same `State` are handles on one thing. */
  readonly states?: ReadonlyMap<string, State>;
  /** The variables to compute once, in this order, for the effects on the states. */
  readonly initializers?: readonly string[];
  readonly inputs: readonly Port[];
  readonly outputs: readonly Port[];
  /** The constants that became attributes, so that feeding them would have no effect. */
  readonly folded: ReadonlySet<string>;
  /** The variables inside loops, which can be neither fed nor fetched. */
  readonly inLoops?: ReadonlySet<string>;
  /** For an NCHW variable, the one that holds it as NHWC. Feeding the first feeds both. */
  readonly channelsLast?: ReadonlyMap<string, string>;
  /** The variable that a name of the file's own stands for. */
  findVariable(name: string): string | undefined;
}

export function describePort({ name, shape, dtype }: Port): ModelTensorInfo {
  return { name, shape: shape && [...shape], dtype };
}

export function weightTensor(weight: Weight): Tensor {
  const shape = [...weight.shape];
  const values = weight.values();
  if (weight.dtype !== 'complex64') return tensor(values, shape, weight.dtype);
  const parts = values as Float32Array;
  const plane = (part: number): Tensor =>
    tensor(
      parts.filter((_, i) => i % 2 === part),
      shape,
    );
  return tidy(() => complex(plane(0), plane(1)));
}

/** Kernels index elements with int32. */
const MAX_SIZE = 2 ** 31 - 1;
const MAX_RANK = 32;

/** The number of elements of a shape that a file claims. */
export function checkedSize(shape: unknown): number {
  const isSize = (size: number): boolean => Number.isInteger(size) && size >= 0 && size <= MAX_SIZE;
  if (Array.isArray(shape) && shape.length <= MAX_RANK && shape.every(isSize)) {
    const size = shape.reduce((product, length) => product * length, 1);
    if (size <= MAX_SIZE) return size;
  }
  throw new Error(`no tensor can have the shape ${JSON.stringify(shape)?.slice(0, 200)}`);
}

/** A few bytes of a file can ask for this many copies of values, in all, and no more. */
const MAX_REPEATS = 2 ** 26;

export function checkRepeats(weights: ModelData['weights']): void {
  let total = 0;
  for (const [name, { shape, repeats = 0 }] of weights) {
    total += repeats;
    if (total <= MAX_REPEATS) continue;
    throw new Error(
      `the constant '${name.replace(/:0$/, '')}': the file cannot back its shape [${shape}]. ` +
        `A model's constants may repeat values ${MAX_REPEATS} times in all.`,
    );
  }
}
