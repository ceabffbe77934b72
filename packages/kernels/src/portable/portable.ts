import type { Tensor, TensorSpec } from '@isotensor/core';
import { type Shape, sizeFromShape } from '@isotensor/core/backend';
import type { KernelSource, Value } from '../language';
import type { GivenArgs, Params, SeenArgs } from './param';
import { Launch, type Position } from './signature';
import { Variants } from './variants';

/** Computes a tensor on the active backend. `grid` is another shape of the output's size to count through. */
export type Portable<P extends Params> = (output: TensorSpec, args: GivenArgs<P>, grid?: Shape) => Tensor;

/**
 * A kernel that says what one element of its output is. It runs on every backend.
 * @example
 * const flip = portable('flip', { x: param.tensor }, ({ x }, { at: [i], shape: [n] }) => x.at(n.sub(i).sub(1)));
 * const vector = tensor([1, 2, 3]);
 * flip(vector, { x: vector }).print(); // [3, 2, 1]
 */
export function portable<P extends Params>(
  name: string,
  params: P,
  body: (args: SeenArgs<P>, position: Position) => Value,
): Portable<P> {
  const variants = new Variants<KernelSource>();
  const entries = Object.entries(params);
  return (output, args, grid = output.shape) => {
    if (sizeFromShape(grid) !== sizeFromShape(output.shape)) {
      throw new Error(`${name}: the grid [${grid}] does not cover the output [${output.shape}]`);
    }
    const launch = new Launch(name, variants, output, grid);
    for (const [key, param] of entries) param.pass(launch, args[key]);
    return launch.run(
      launch.source ??
        launch.trace((signature, position) => {
          const seen = entries.map(([key, param]) => [key, param.receive(signature, args[key])]);
          return body(Object.fromEntries(seen) as SeenArgs<P>, position);
        }),
    );
  };
}
