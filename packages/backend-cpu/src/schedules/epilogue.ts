import { type Activation, type Epilogue, type Float, type Int, math } from '@isotensor/kernels';
import { addressOf } from '../memory/buffer';
import { elementAt, loadVector } from '../vector/instructions';
import { floatBits } from './template';

/** Unrolled for every sum of a tile, a chain overflows the cache of decoded instructions. It goes over the stored sums. */
export const isChain = (activation: Activation): boolean => typeof activation === 'object';

/** What an activation needs: the address of prelu's slopes, or the bits of its numbers. */
export function activationArguments({ slopes, numbers = [] }: Epilogue): number[] {
  return slopes ? [addressOf(slopes)] : numbers.map(floatBits);
}

/** The activation for the vector of channels that starts at `channel`. */
export function activationAt(
  activation: Activation,
  args: readonly Int[],
  channel: Int,
): (x: Float) => Float {
  const numbers = args.map((arg) =>
    activation === 'prelu' ? loadVector('float32', elementAt(arg, channel)) : arg.bitsAs('float32'),
  );
  return (x) => math.activate(activation, x, ...numbers);
}
