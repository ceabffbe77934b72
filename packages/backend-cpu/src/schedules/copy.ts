import type { Tensor, TensorSpec } from '@isotensor/core';
import { sizeFromShape } from '@isotensor/core/backend';
import { loop, merged, permuted, type Problems, type View, viewOf } from '@isotensor/kernels';
import { upTo } from '@isotensor/kernels/internal';
import { addressOf, uninitialized } from '../memory/buffer';
import { target } from '../tier';
import { elementAt, loadVector, store } from '../vector/instructions';
import { transposeSquare } from '../vector/lanes';
import { forEachCoordinate, offsetOf } from '../vector/loops';
import { copyInto } from './blit';
import { inBytes, template } from './template';

/** The side of the block that an item turns. Both of its faces fit in the L1 cache. */
const BLOCK = 32;

/** The source runs along `across`, and the destination along `down`. */
interface Args {
  grid: number[];
  across: number;
  down: number;
  source: number;
  sourceStrides: number[];
  sourceStep: number;
  destination: number;
  destinationStrides: number[];
  destinationStep: number;
}

const transpose = template<object, Args>('transpose', (_, args, { begin, end }, { lanes }) => {
  const { across, down, sourceStep, destinationStep } = args;
  forEachCoordinate(args.grid, begin, end, (at) => {
    const source = offsetOf(at, args.sourceStrides, args.source);
    const destination = offsetOf(at, args.destinationStrides, args.destination);
    const [left, top] = at.slice(-2).map((block) => block.mul(BLOCK));
    loop({ from: left, to: left.add(BLOCK).min(across), step: lanes }, (column) => {
      // A square that would cross an edge moves back, and writes some elements a second time.
      const x = column.min(across.sub(lanes));
      loop({ from: top, to: top.add(BLOCK).min(down), step: lanes }, (row) => {
        const y = row.min(down.sub(lanes));
        const from = elementAt(source, x).add(y.mul(sourceStep));
        const to = elementAt(destination.add(x.mul(destinationStep)), y);
        const square = upTo(lanes).map((i) => loadVector('int32', from.add(sourceStep.mul(i))));
        transposeSquare(square).forEach((vector, i) => store(to.add(destinationStep.mul(i)), vector));
      });
    });
  });
});

/** Both views end in the axes `across` and `down`. */
function turn(destination: View, source: View): void {
  const [across, down] = source.shape.slice(-2);
  const [sourceStrides, destinationStrides] = [inBytes(source.strides), inBytes(destination.strides)];
  const [, sourceStep] = sourceStrides.splice(-2);
  const [destinationStep] = destinationStrides.splice(-2);
  const grid = [...source.shape.slice(0, -2), Math.ceil(across / BLOCK), Math.ceil(down / BLOCK)];
  const args = {
    grid,
    across,
    down,
    source: addressOf(source),
    sourceStrides,
    sourceStep,
    destination: addressOf(destination),
    destinationStrides,
    destinationStep,
  };
  transpose({}, args, sizeFromShape(grid), Math.min(across, BLOCK) * Math.min(down, BLOCK));
}

/** A view in row-major order. A transpose is turned in registers, a square of vectors at a time. */
export function copy(problem: Problems['copy'], spec: TensorSpec): Tensor {
  const output = uninitialized(spec);
  const [source] = merged([problem.source]);
  const destination = viewOf(output, source.shape);
  const down = source.shape.length - 1;
  const across = source.strides.indexOf(1);
  if (across >= 0 && across < down && Math.min(source.shape[across], source.shape[down]) >= target().lanes) {
    const order = [...upTo(down).filter((axis) => axis !== across), across, down];
    turn(permuted(destination, order), permuted(source, order));
  } else copyInto(destination, source);
  return output;
}
