// The epilogue of a kernel that holds many sums.
import type { Tensor, TensorSpec } from '@isotensor/core';
import { sizeFromShape } from '@isotensor/core/backend';
import { type Float, float, fold, type Int } from '../../language';
import { activate } from '../../math';
import { biased, epilogueParam } from '../../ops/linalg/epilogue';
import { param, portable, viewOf } from '../../portable';
import type { Activation, Epilogue } from '../../schedules';
import { allocate, Bound, Fixed, Real, type Seen } from '../workgroup/kernel';

export interface Fused {
  readonly bias?: Bound<'float32'>;
  readonly scale?: Bound<'float32'>;
  readonly residual?: Bound<'float32'>;
  readonly slopes?: Bound<'float32'>;
  /** Without one, the numbers are a range to clamp to, if there are any. */
  readonly activation?: Fixed<Activation>;
  readonly numbers?: readonly Real[];
}

/** These share one code, so that a model needs fewer shaders. */
const RANGES = new Map<Activation, number[]>([
  ['linear', [-Infinity, Infinity]],
  ['relu', [0, Infinity]],
  ['relu6', [0, 6]],
]);

function fuse({ bias, scale, residual, activation, numbers = [], slopes }: Epilogue): Fused {
  if (activation === 'linear' && !bias && !residual) return {};
  const range = RANGES.get(activation);
  return {
    bias: bias && new Bound(bias),
    scale: scale && new Bound(scale),
    residual: residual && new Bound(residual),
    slopes: slopes && new Bound(slopes),
    activation: range ? undefined : new Fixed(activation),
    numbers: (range ?? numbers).map((number) => new Real(number)),
  };
}

/** Inside a kernel: the function that finishes the sums of one channel, given their indices. */
export function finisher(
  { bias, scale, residual, slopes, activation, numbers }: Seen<Fused>,
  channel: Int,
): (sum: Float, index: Int) => Float {
  const [offset, factor, given] = [
    bias?.load(channel),
    scale?.load(channel),
    slopes ? [slopes.load(channel)] : numbers,
  ];
  return (sum, index) => {
    const x = biased(sum, factor, offset, residual?.load(index));
    if (!given) return x;
    return activation ? activate(activation, x, ...given) : x.clamp(given[0], given[1]);
  };
}

const finishParts = portable(
  'finishSums',
  { parts: param.floatTensor, residual: param.optional(param.floatTensor), epilogue: epilogueParam },
  ({ parts, residual, epilogue }, { at: [row, channel] }) =>
    epilogue(
      fold(parts.shape[0], float(0), (sum, part) => sum.add(parts.at(part, row, channel))),
      channel,
      residual?.at(row, channel),
    ),
);

/** Has `compute` write `parts` partial sums of the output, one after another, and finishes them if there are several. */
export function withFusedEpilogue(
  epilogue: Epilogue,
  output: TensorSpec,
  { channels, parts }: { channels: number; parts: number },
  compute: (sums: Bound<'float32'>, fused: Fused) => void,
): Tensor {
  const fused = parts === 1 ? fuse(epilogue) : undefined;
  const grid = [sizeFromShape(output.shape) / channels, channels];
  const sums = allocate(fused ? output : { shape: [parts, ...grid], dtype: 'float32' });
  compute(new Bound(sums, 'write'), fused ?? {});
  if (fused) return sums;
  const residual = epilogue.residual && viewOf(epilogue.residual, grid);
  const result = finishParts(output, { parts: viewOf(sums), residual, epilogue }, grid);
  sums.dispose();
  return result;
}
