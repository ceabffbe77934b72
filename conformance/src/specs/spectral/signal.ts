import { build, exact, filled, NUMERIC_DTYPES, spec, ulp, zip } from '../../authoring';
import type { Draw, NdArray, Spec } from '../../authoring';
import { realDft, withPeakScale } from './dft';
import { fftAccuracy } from './transforms';

function cosineWindow(length: number, a: number, b: number): NdArray {
  const period = length % 2 ? length - 1 : length;
  return build([length], ([i]) => (length === 1 ? 1 : a - b * Math.cos((2 * Math.PI * i) / period)));
}

function frames(signal: NdArray, length: number, step: number, padEnd = false, padValue = 0): NdArray {
  const last = signal.rank - 1;
  let count = 0;
  while (count * step + (padEnd ? 1 : length) <= signal.shape[last]) count++;
  const source = (index: readonly number[]): number[] => [
    ...index.slice(0, last),
    index[last] * step + index[last + 1],
  ];
  return signal.rearrange([...signal.shape.slice(0, last), count, length], source, padValue);
}

function drawFraming(draw: Draw): [signal: NdArray, length: number, step: number] {
  const signal = draw.tensor(
    draw.shape({ minRank: 1, maxRank: draw.pick(1, 3, 7), budget: draw.budget / 4 }),
  );
  const length = draw.int(1, Math.min(signal.shape[signal.rank - 1] + 2, 500));
  return [signal, length, draw.int(Math.ceil(length / 3), length + 2)];
}

const badFraming = {
  'a scalar': [filled([]), 1, 1],
  'frames that never advance': [filled([4]), 2, 0],
  'a fractional length': [filled([4]), 1.5, 1],
};

const windowOptions = {
  accuracy: ulp(1, { absolute: 2 ** -24 }),
  refuses: { 'a negative length': [-1, 0.5, 0.5], 'a length that no tensor can have': [2 ** 40, 0.5, 0.5] },
  effort: 0.3,
};

export const signalSpecs: Spec[] = [
  spec('signal.frame', {
    dtypes: NUMERIC_DTYPES,
    args: (draw) => [...drawFraming(draw), draw.optional(draw.bool()), draw.optional(draw.int(-3, 3))],
    reference: frames,
    accuracy: exact,
    refuses: { ...badFraming, 'frames that no tensor can hold': [filled([4]), 2 ** 40, 1, true] },
    refusesDtypes: [],
  }),
  spec('signal.stft', {
    args: (draw) => {
      const [signal, length, step] = drawFraming(draw);
      return [signal, length, step, draw.bool() ? draw.int(1, length + 3) : undefined];
    },
    reference: (signal, length, step, fftLength = 2 ** Math.ceil(Math.log2(length))) => {
      const cut = frames(signal, length, step);
      const windowed = zip([cut, cosineWindow(length, 0.5, 0.5)], (x, weight) => x * weight);
      return withPeakScale(realDft(windowed, [fftLength]), cut, 1);
    },
    accuracy: fftAccuracy,
    edges: 'none',
    refuses: badFraming,
  }),
  spec('cosineWindow', {
    ...windowOptions,
    args: (draw) => [draw.size(), draw.float(0, 1), draw.float(0, 1)],
    reference: cosineWindow,
  }),
  spec('signal.hannWindow', {
    ...windowOptions,
    args: (draw) => [draw.size()],
    reference: (length) => cosineWindow(length, 0.5, 0.5),
  }),
  spec('signal.hammingWindow', {
    ...windowOptions,
    args: (draw) => [draw.size()],
    reference: (length) => cosineWindow(length, 0.54, 0.46),
  }),
];
