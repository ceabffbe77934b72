import * as tf from '@isotensor/core';
import {
  anyZero,
  array,
  dotProduct,
  exact,
  filled,
  NdArray,
  scatterSums,
  sizeOf,
  spec,
} from '../../authoring';
import type { Draw, Spec } from '../../authoring';
import { abridged, drawWindows, windowsOf } from './windows';
import type { Freedom, WindowOptions, Windows } from './windows';

type Size = number | readonly number[];
type Kind = 'max' | 'avg';

function over(x: NdArray, size: Size, rank: number, options: WindowOptions): Windows {
  return windowsOf(x.shape, typeof size === 'number' ? new Array<number>(rank).fill(size) : size, options);
}

/** The first largest number of each window, and its offset in the batch with channels last. */
function maxima(x: NdArray, windows: Windows, filter?: NdArray): { result: NdArray; offsets: NdArray } {
  const { channels } = windows;
  const [shape, { values }] = [windows.output(channels), windows.enter(x)];
  const best = new Float64Array(sizeOf(shape)).fill(x.dtype === 'int32' ? -(2 ** 31) : -Infinity);
  const offsets = best.map(() => -1);
  windows.forEach((window, tap, pixel) => {
    for (let c = 0, i = pixel * channels, o = window * channels; c < channels; c++, i++, o++) {
      const value = filter ? values[i] + filter.values[tap * channels + c] : values[i];
      if (value > best[o] || (value === best[o] && offsets[o] < 0)) [best[o], offsets[o]] = [value, i];
    }
  });
  return {
    result: windows.leave(new NdArray(shape, x.dtype, best)),
    offsets: new NdArray(shape, 'int32', offsets),
  };
}

function means(x: NdArray, windows: Windows): NdArray {
  const { channels, input } = windows;
  const { values } = windows.enter(x);
  const counts = new Float64Array(sizeOf(windows.output(1)));
  windows.forEach((window) => counts[window]++);
  const sums = scatterSums(windows.output(channels), (add) =>
    windows.forEach((window, _, pixel) => {
      for (let c = 0; c < channels; c++)
        add(window * channels + c, values[pixel * channels + c] / counts[window]);
    }),
  );
  const ofPadding = input.length === 4 ? NaN : 0;
  return windows.leave(sums.map((mean, o) => (counts[Math.floor(o / channels)] > 0 ? mean : ofPadding)));
}

function pooled(kind: Kind, x: NdArray, windows: Windows): NdArray {
  return kind === 'max' ? maxima(x, windows).result : means(x, windows);
}

function drawPool(draw: Draw, rank: number, freedom: Freedom): WindowOptions & { x: NdArray; size: Size } {
  const { shape, size, options } = drawWindows(draw, rank, freedom);
  // A window that covers the whole input is how most classifiers end.
  const whole = shape.slice(-rank - 1, -1);
  if (draw.bool(0.1) && !options.dataFormat && sizeOf(whole) > 0) {
    return { x: draw.tensor(shape), size: whole, strides: 1, pad: 'valid' };
  }
  return { x: draw.tensor(shape), size: abridged(draw, size), ...options };
}

const ACCURACY = { max: anyZero(exact), avg: dotProduct(2) };
const image = filled([1, 4, 4, 2]);

function poolSpec(kind: Kind, rank: number): Spec {
  const x = rank === 2 ? image : filled([1, 4, 4, 4, 2]);
  return spec(`${kind}Pool${rank === 2 ? '' : '3d'}`, {
    dtypes: kind === 'max' ? ['float32', 'int32'] : ['float32'],
    args: (draw) => {
      const formats = rank === 3 ? (['NDHWC', 'NCDHW'] as const) : undefined;
      const { x, size, strides, pad, dimRoundingMode, dataFormat } = drawPool(draw, rank, {
        rounding: true,
        formats,
      });
      return [x, size, strides, pad, dimRoundingMode, dataFormat];
    },
    reference: (x, size, strides, pad, dimRoundingMode, dataFormat) =>
      pooled(kind, x, over(x, size, rank, { strides, pad, dimRoundingMode, dataFormat })),
    accuracy: ACCURACY[kind],
    computes: true,
    refuses: {
      'an x of rank 2': [filled([4, 4]), 2, 2, 'same'],
      'an empty window': [x, 0, 1, 'same'],
      'a window of four sizes': [x, [1, 2, 2, 1], 1, 'same'],
      'a stride of 0': [x, 2, 0, 'same'],
      'a fraction of padding': [x, 2, 1, 0.5],
      'rounding without numbers': [x, 2, 1, 'valid', 'ceil'],
    },
    gradientKernels: kind === 'avg' || rank === 3,
    effort: rank === 2 ? 2 : 1,
  });
}

function dilatedPoolSpec(kind: Kind): Spec {
  return spec('pool', {
    variant: kind === 'max' ? undefined : kind,
    args: (draw) => {
      const { x, size, pad, dilations, strides, dimRoundingMode } = drawPool(draw, 2, {
        rounding: true,
        dilations: 'alone',
      });
      return [x, size, kind, pad, dilations, strides, dimRoundingMode];
    },
    reference: (x, size, _, pad, dilations, strides, dimRoundingMode) =>
      pooled(kind, x, over(x, size, 2, { pad, dilations, strides, dimRoundingMode })),
    accuracy: ACCURACY[kind],
    computes: true,
    refuses: {
      'an unknown kind': [image, 2, 'min', 'same'],
      'strides beside dilations': [image, 2, kind, 'same', 2, 2],
    },
  });
}

/** Finite differences say nothing of ties, so this gradient is judged as a value too. */
const maxPoolBackward = spec('maxPool', {
  variant: 'backward',
  args: (draw) => {
    const { x, size, strides = 1, pad } = drawPool(draw, 2, {});
    const windows = over(x, size, 2, { strides, pad });
    return [x, draw.tensor(windows.leftShape(windows.output(windows.channels))), size, strides, pad];
  },
  call: (x, dy, size, strides, pad) =>
    tf.grad((z) => tf.maxPool(z as tf.Tensor4D, size, strides, pad))(x, dy),
  reference: (x, dy, size, strides, pad) => {
    const { offsets } = maxima(x, over(x, size, 2, { strides, pad }));
    return scatterSums(x.shape, (add) => offsets.values.forEach((i, o) => i >= 0 && add(i, dy.values[o])));
  },
  accuracy: dotProduct(),
  gradient: false,
});

const maxPoolWithArgmax = spec('maxPoolWithArgmax', {
  dtypes: ['float32', 'int32'],
  args: (draw) => {
    const { x, size, strides, pad } = drawPool(draw, 2, { needsBatch: true });
    return [x, size, strides, pad, draw.optional(draw.bool())];
  },
  reference: (x, size, strides, pad, includeBatchInIndex) => {
    const { result, offsets } = maxima(x, over(x, size, 2, { strides, pad }));
    const imageSize = sizeOf(x.shape.slice(1));
    return { result, indexes: offsets.map((i) => (includeBatchInIndex || i < 0 ? i : i % imageSize)) };
  },
  accuracy: ACCURACY.max,
  computes: true,
  examples: [[array([[[[NaN], [-Infinity], [-Infinity], [NaN], [NaN]]]]), [1, 2], 1, 'valid', false]],
  refuses: { 'an image without a batch': [filled([4, 4, 2]), 2, 2, 'same'] },
});

const dilation2d = spec('dilation2d', {
  args: (draw) => {
    const { shape, size, channels, options } = drawWindows(draw, 2, { dilations: 'any' });
    return [
      draw.tensor(shape),
      draw.tensor([...size, channels]),
      options.strides,
      options.pad,
      options.dilations,
    ];
  },
  reference: (x, filter, strides, pad, dilations) =>
    maxima(x, over(x, filter.shape.slice(0, 2), 2, { strides, pad, dilations }), filter).result,
  accuracy: ACCURACY.max,
  computes: true,
  gradientKernels: true,
  refuses: {
    'a filter of rank 4': [image, filled([2, 2, 2, 1]), 1, 'same'],
    'a filter for other channels': [image, filled([2, 2, 3]), 1, 'same'],
    'channels first': [image, filled([2, 2, 4]), 1, 'same', 1, 'NCHW'],
  },
});

export const poolingSpecs: Spec[] = [
  ...(['max', 'avg'] as const).flatMap((kind) => [
    poolSpec(kind, 2),
    poolSpec(kind, 3),
    dilatedPoolSpec(kind),
  ]),
  maxPoolBackward,
  maxPoolWithArgmax,
  dilation2d,
];
