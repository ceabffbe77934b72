import { type Activation, type Epilogue, type Float, type Int, math } from '@isotensor/kernels';
import { addressOf } from '../memory/buffer';
import { elementAt, loadVector } from '../vector/instructions';
import { floatBits } from './template';

/** The one argument that an activation needs: the address of prelu's slopes, or the bits of a single slope. */
export function slopeArgument({ slopes, alpha = 0 }: Epilogue): number {
  return slopes ? addressOf(slopes) : floatBits(alpha);
}

/** The activation for the vector of channels that starts at `channel`. */
export function activationAt(activation: Activation, slope: Int, channel: Int): (x: Float) => Float {
  const slopes =
    activation === 'prelu' ? loadVector('float32', elementAt(slope, channel)) : slope.bitsAs('float32');
  return (x) => (activation === 'linear' ? x : math.activate(activation, x, slopes));
}
