import type { Workload } from './builder';
import { Layers, type ConvolutionOptions } from './layers';

/** [m, k] times [k, n]. The right side is a weight, which every engine may pack beforehand. */
export function matMul(m: number, k: number, n: number): Workload {
  return (b, random) => {
    const x = b.input(random.tensor([m, k]));
    const weights = b.constant(random.tensor([k, n], 1 / Math.sqrt(k)));
    return () => b.matMul(x, weights);
  };
}

export function convolution(
  batch: number,
  resolution: number,
  inputs: number,
  outputs: number | 'depthwise',
  options: ConvolutionOptions,
): Workload {
  return (b, random) => {
    const image = b.image(random.tensor([batch, resolution, resolution, inputs]));
    const layer = new Layers(b, random).convolution(inputs, outputs, options);
    return () => layer(image);
  };
}

/** A gated activation: five ops, one of them broadcast. */
export function elementwiseChain(rows: number, columns: number): Workload {
  return (b, random) => {
    const x = b.input(random.tensor([rows, columns]));
    const y = b.input(random.tensor([rows, columns]));
    const bias = b.constant(random.tensor([columns]));
    return () => b.mul(b.tanh(b.add(b.mul(x, y), bias)), b.sigmoid(y));
  };
}

export function softmax(shape: number[]): Workload {
  return (b, random) => {
    const x = b.input(random.tensor(shape, 2));
    return () => b.softmax(x);
  };
}

export function transpose(shape: number[], order: number[]): Workload {
  return (b, random) => {
    const x = b.input(random.tensor(shape));
    return () => b.transpose(x, order);
  };
}

export function sum(shape: number[], axis: number): Workload {
  return (b, random) => {
    const x = b.input(random.tensor(shape));
    return () => b.sum(x, axis);
  };
}

/** The rows are all different, so that no engine's result depends on how its threads meet. */
export function scatterRows(count: number, rows: number, columns: number): Workload {
  return (b, random) => {
    const indices = b.indices({ shape: [count, 1], data: random.distinct(count, rows) });
    const updates = b.input(random.tensor([count, columns]));
    const shape = [rows, columns];
    return () => b.scatterND(indices, updates, shape);
  };
}

export function add(length: number): Workload {
  return (b, random) => {
    const x = b.input(random.tensor([length]));
    const y = b.input(random.tensor([length]));
    return () => b.add(x, y);
  };
}
