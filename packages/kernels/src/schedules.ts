// The few problems that decide speed, each in one canonical form. Kernels bring their ops into these forms.
// Each has a portable solution, which a device may replace with a schedule of its own.
import type { Tensor, TensorSpec } from '@isotensor/core';
import { type Shape, sizeFromShape } from '@isotensor/core/backend';
import { currentDevice } from './device';
import type { Float, Value } from './language';
import type { Elementwise, View } from './portable';

export type ReductionKind = 'sum' | 'mean' | 'prod' | 'max' | 'min';

/** Gives a chain's input of this number, at the element that is being computed. */
export type Load = (input: number) => Value;

/** Ops that the compiler has fused, as code for a kernel. It is the same object whenever the code is the same. */
export interface Chain {
  readonly key: string;
  readonly reductions: readonly ReductionKind[];
  /** For a chain without reductions, a kernel of its own. */
  readonly map: Elementwise;
  /**
   * Computes what is the same along a line, from the inputs that are `given`; the others are `undefined`. It has
   * `reduce` fold a term over the line for each reduction in turn. What it returns computes an element of the result.
   */
  bind(
    given: readonly (Value | undefined)[],
    numbers: readonly Float[],
    reduce?: (kind: ReductionKind, term: (load: Load) => Float) => Float,
  ): (load?: Load) => Value;
}

export interface Chained {
  readonly chain: Chain;
  readonly numbers: readonly number[];
}

/** `math.activate` applies any of them. */
export type Activation = 'linear' | 'relu' | 'relu6' | 'elu' | 'sigmoid' | 'leakyrelu' | 'prelu' | Chain;

/** What follows a sum of products while it is still in a register. */
export interface Epilogue {
  /** float32, one for each column or output channel. */
  readonly bias?: Tensor;
  /** Laid out as `bias` is, and never there without it: the sum becomes `sum * scale + bias`. */
  readonly scale?: Tensor;
  /** float32, laid out as the output is, and added after the bias. See `Device.takesResidual`. */
  readonly residual?: Tensor;
  readonly activation: Activation;
  /** The slope of `leakyrelu`, or the numbers of a chain. */
  readonly numbers?: readonly number[];
  /** The slopes of `prelu`, laid out as `bias` is. */
  readonly slopes?: Tensor;
}

/** A window that slides over NHWC images. What it reaches outside of them, on any side, is padding. */
export interface Window {
  readonly batch: number;
  readonly inHeight: number;
  readonly inWidth: number;
  readonly inChannels: number;
  readonly outHeight: number;
  readonly outWidth: number;
  readonly outChannels: number;
  readonly filterHeight: number;
  readonly filterWidth: number;
  readonly strideY: number;
  readonly strideX: number;
  readonly dilationY: number;
  readonly dilationX: number;
  readonly padTop: number;
  readonly padLeft: number;
}

/** A tensor seen as [outer, length, inner], to be worked along its middle axis. */
export interface Lines {
  readonly x: Tensor;
  readonly outer: number;
  readonly length: number;
  readonly inner: number;
}

export interface Convolution {
  readonly x: Tensor;
  /** [height, width, inChannels, outChannels]; for a depthwise one, [height, width, inChannels, multiplier]. */
  readonly filter: Tensor;
  readonly window: Window;
  readonly epilogue: Epilogue;
}

export interface Problems {
  /** `a` is [...batch, m, k] and `b` is [...batch, k, n], broadcast to one batch; both float32 or both int32. */
  matMul: { readonly a: View; readonly b: View; readonly epilogue: Epilogue };
  conv2d: Convolution;
  depthwiseConv2d: Convolution;
  /** The gradient of the filter of `conv2d`, from its input and the gradient of its output. */
  conv2dFilterGradient: { readonly x: Tensor; readonly dy: Tensor; readonly window: Window };
  /** Padding counts for neither. The largest of no numbers, or of NaNs alone, is -Infinity; their mean is NaN. */
  pool2d: { readonly x: Tensor; readonly window: Window; readonly kind: 'max' | 'avg' };
  /** In the dtype of `x`. A `mean` is float32, and of bools there are only `max` and `min`. NaN passes through. */
  reduce: Lines & { readonly kind: ReductionKind };
  /**
   * A chain with reductions along the lines. Each of `xs` has three axes, each of which is whole or of size 1.
   * The output is [outer, length, inner] or [outer, 1, inner].
   */
  reduceChain: Omit<Lines, 'x'> & Chained & { readonly xs: readonly View[] };
  /**
   * `softmax(query · key) · value` with the operands as in `matMul`, and its axes in the order of `perm`. `logits`
   * is a chain between the scores and the softmax. Its other inputs are `xs`, which broadcast to the scores.
   */
  attention: Record<'query' | 'key' | 'value', View> & {
    readonly logits?: Chained;
    readonly xs: readonly View[];
    readonly perm: readonly number[];
  };
  softmax: Lines & { readonly log: boolean };
  scan: Lines & { readonly kind: 'sum' | 'prod'; readonly exclusive: boolean; readonly reverse: boolean };
  /** The elements of a view, in order: slices, transposes, broadcasts and the like. */
  copy: { readonly source: View };
  /** Views of `grid`'s rank laid into it from their `origin`s, in a row along one axis. The rest is `fill`. */
  assemble: {
    readonly grid: Shape;
    readonly pieces: readonly { readonly source: View; readonly origin: readonly number[] }[];
    readonly fill: number;
  };
  /**
   * Row `i` of `updates` goes to row `targets[i]` of a copy of `base`, or of zeros; rows have `width`
   * elements. A target out of range is dropped. With `replace`, the last one wins. Bools add as `or`.
   */
  scatter: {
    readonly base?: Tensor;
    readonly targets: Tensor;
    readonly updates: Tensor;
    readonly width: number;
    readonly mode: 'add' | 'replace';
  };
  /**
   * For each row of `length` elements, the int32 positions of its first `count` in sorted order.
   * NaN is the greatest, -0 equals 0, and equal elements keep their order.
   */
  sortIndices: {
    readonly x: Tensor;
    readonly length: number;
    readonly count: number;
    readonly descending: boolean;
  };
  /**
   * `x` is two planes of such lines, the real parts and then the imaginary ones, and so is the result:
   * `scale · Σ x[j] · exp(∓2πi · jk / length)`, with the plus for `inverse`.
   */
  fft: Lines & { readonly inverse: boolean; readonly scale: number };
}

/** A device's solution. It gives `undefined` to leave a case to the portable one. `output` is never empty. */
export type Schedules = {
  [K in keyof Problems]: (problem: Problems[K], output: TensorSpec) => Tensor | undefined;
};

/** `output` gives the result's dtype and its shape, which may be any of the right size. */
export type Solver<K extends keyof Problems> = (problem: Problems[K], output: TensorSpec) => Tensor;

/** Solves a problem with the device's schedule if it has one, and otherwise portably. */
export function scheduled<K extends keyof Problems>(name: K, portableSolution: Solver<K>): Solver<K> {
  return (problem, output) => {
    const schedule: Schedules[K] | undefined = currentDevice().schedules?.[name];
    const result = sizeFromShape(output.shape) > 0 ? schedule?.(problem, output) : undefined;
    return result ?? portableSolution(problem, output);
  };
}
