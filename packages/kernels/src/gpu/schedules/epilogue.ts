// The epilogue of a kernel that holds many sums. Its code is repeated for each, so only short ones are fused.
import type { Tensor, TensorSpec } from '@isotensor/core';
import { sizeFromShape } from '@isotensor/core/backend';
import { type Float, float, fold, type Int } from '../../language';
import { activate } from '../../math';
import { epilogueParam, NO_EPILOGUE } from '../../ops/linalg/epilogue';
import { param, portable, viewOf } from '../../portable';
import type { Activation, Epilogue } from '../../schedules';
import { allocate, Bound, Real, type Seen } from '../workgroup/kernel';

export interface Fused {
  readonly bias?: Bound<'float32'>;
  readonly residual?: Bound<'float32'>;
  readonly slopes?: Bound<'float32'>;
  readonly alpha?: Real;
  readonly range?: readonly [Real, Real];
}

/** These share one code, so that a model needs fewer shaders. */
const RANGES: Partial<Record<Activation, [Real, Real]>> = {
  linear: [new Real(-Infinity), new Real(Infinity)],
  relu: [new Real(0), new Real(Infinity)],
  relu6: [new Real(0), new Real(6)],
};

function fuse({ bias, residual, activation, alpha = 0, slopes }: Epilogue): Fused | undefined {
  if (activation === 'elu' || activation === 'sigmoid') return undefined;
  if (activation === 'linear' && !bias && !residual) return {};
  return {
    bias: bias && new Bound(bias),
    residual: residual && new Bound(residual),
    slopes: slopes && new Bound(slopes),
    alpha: activation === 'leakyrelu' ? new Real(alpha) : undefined,
    range: RANGES[activation],
  };
}

/** Inside a kernel: the function that finishes the sums of one channel, given their indices. */
export function finisher(
  { bias, residual, slopes, alpha, range }: Seen<Fused>,
  channel: Int,
): (sum: Float, index: Int) => Float {
  const [offset, slope] = [bias?.load(channel), slopes?.load(channel) ?? alpha];
  return (sum, index) => {
    const biased = offset ? sum.add(offset) : sum;
    const x = residual ? biased.add(residual.load(index)) : biased;
    return slope ? activate('prelu', x, slope) : range ? x.clamp(...range) : x;
  };
}

const finishParts = portable(
  'finishSums',
  { parts: param.floatTensor, residual: param.optional(param.floatTensor), epilogue: epilogueParam },
  ({ parts, residual, epilogue }, { at: [row, channel] }) =>
    epilogue(
      fold(parts.shape[0], residual?.at(row, channel) ?? float(0), (sum, part) =>
        sum.add(parts.at(part, row, channel)),
      ),
      channel,
    ),
);

/** Has `compute` write `parts` partial sums of the output, one after another, and finishes what it cannot. */
export function withFusedEpilogue(
  epilogue: Epilogue,
  output: TensorSpec,
  { channels, parts }: { channels: number; parts: number },
  compute: (sums: Bound<'float32'>, fused: Fused) => void,
): Tensor {
  const fused = parts === 1 ? fuse(epilogue) : undefined;
  const grid = [sizeFromShape(output.shape) / channels, channels];
  const sums = allocate(fused ? output : { shape: [parts, ...grid], dtype: 'float32' });
  compute(new Bound(sums, 'write'), fused ?? (fuse(NO_EPILOGUE) as Fused));
  if (fused) return sums;
  const residual = epilogue.residual && viewOf(epilogue.residual, grid);
  const result = finishParts(output, { parts: viewOf(sums), residual, epilogue }, grid);
  sums.dispose();
  return result;
}
