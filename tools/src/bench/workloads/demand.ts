// What a workload asks of any engine, worked out from its shapes alone.
import { sizeOf } from '../host-tensor';
import type { Builder, Workload } from './builder';
import { Random } from './random';

export interface Demand {
  /** Those of matrix products and convolutions, summed in the plain way. */
  multiplyAdds: number;
  /** The elements that the other ops go over. */
  elements: number;
  /** Of the inputs and the weights. */
  bytesRead: number;
  /** Of the result. */
  bytesWritten: number;
}

type Shape = number[];

export function demandOf(workload: Workload): Demand {
  const demand = { multiplyAdds: 0, elements: 0, bytesRead: 0, bytesWritten: 0 };
  const read = ({ shape }: { shape: Shape }): Shape => {
    demand.bytesRead += 4 * sizeOf(shape);
    return shape;
  };
  const product = (shape: Shape, terms: number): Shape => {
    demand.multiplyAdds += sizeOf(shape) * terms;
    return shape;
  };
  const over = (x: Shape, result = x): Shape => {
    demand.elements += sizeOf(x);
    return result;
  };
  const map = (x: Shape): Shape => over(x);
  const zip = (a: Shape, b: Shape): Shape => over(sizeOf(a) >= sizeOf(b) ? a : b);
  const matMul = (a: Shape, b: Shape): Shape =>
    product([...a.slice(0, -1), b[b.length - 1]], b[b.length - 2]);
  const strided = ([batch, height, width]: Shape, stride: number, channels: number): Shape => [
    batch,
    Math.ceil(height / stride),
    Math.ceil(width / stride),
    channels,
  ];

  const builder: Builder<Shape> = {
    ...{ input: read, image: read, indices: read, constant: read },
    convolution({ filter, bias, stride }) {
      const [weights, [channels]] = [sizeOf(read(filter)), read(bias)];
      return (x) => product(strided(x, stride, channels), weights / channels);
    },
    dense(weights, bias) {
      const [matrix] = [weights, bias].map(read);
      return (x) => matMul(x, matrix);
    },
    ...{ add: zip, sub: zip, mul: zip, div: zip, matMul },
    ...{ relu: map, tanh: map, sigmoid: map, erf: map, sqrt: map, square: map, softmax: map },
    mean: (x) => over(x, x.with(-1, 1)),
    sum: (x, axis) => over(x, x.toSpliced(axis, 1)),
    reshape: (_, shape) => shape,
    transpose: (x, order) => map(order.map((axis) => x[axis])),
    scatterND: (_, updates, shape) => over(updates, map(shape)),
    maxPool: (x, _, stride) => over(x, strided(x, stride, x[3])),
    globalAveragePool: (x) => over(x, [x[0], x[3]]),
  };
  demand.bytesWritten = 4 * sizeOf(workload(builder, new Random())());
  return demand;
}
