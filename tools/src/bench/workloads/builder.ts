import type { HostTensor } from '../host-tensor';
import type { Random } from './random';

export type Activation = 'linear' | 'relu' | 'relu6';

/** A convolution with "same" padding. */
export interface Convolution {
  /** [height, width, in, out], or [height, width, channels, 1] when depthwise. */
  filter: HostTensor;
  bias: HostTensor;
  stride: number;
  depthwise: boolean;
  activation: Activation;
}

export type Layer<V> = (x: V) => V;

/** What a workload is written against. `V` is the engine's own kind of value. */
export interface Builder<V> {
  // Called once, while a workload is set up.
  input(values: HostTensor): V;
  /** An input given as [batch, height, width, channels]. An engine may keep it in the layout that it likes. */
  image(values: HostTensor): V;
  indices(values: HostTensor<Int32Array>): V;
  constant(values: HostTensor): V;
  convolution(options: Convolution): Layer<V>;
  dense(weights: HostTensor, bias: HostTensor): Layer<V>;

  // Called on every run of an eager engine.
  add(a: V, b: V): V;
  sub(a: V, b: V): V;
  mul(a: V, b: V): V;
  div(a: V, b: V): V;
  matMul(a: V, b: V): V;
  relu: Layer<V>;
  tanh: Layer<V>;
  sigmoid: Layer<V>;
  erf: Layer<V>;
  sqrt: Layer<V>;
  square: Layer<V>;
  /** Along the last axis. */
  softmax: Layer<V>;
  /** Along the last axis, which stays with length 1. */
  mean: Layer<V>;
  sum(x: V, axis: number): V;
  reshape(x: V, shape: number[]): V;
  transpose(x: V, order: number[]): V;
  scatterND(indices: V, updates: V, shape: number[]): V;
  /** With "same" padding. */
  maxPool(image: V, size: number, stride: number): V;
  /** Gives [batch, channels]. */
  globalAveragePool: Layer<V>;
}

/** Makes its inputs and weights, and returns the work to be timed. */
export type Workload = <V>(b: Builder<V>, random: Random) => () => V;
