// A thread computes a strip of neighbouring pixels of one channel, and so loads each input once for the strip.
import { sizeFromShape } from '@isotensor/core/backend';
import { float, inRange, local, loop, select, when } from '../../language';
import { coordinatesOf, sizeOf, upTo } from '../../language/coordinates';
import type { Schedules, Window } from '../../schedules';
import { Bound, Fixed, gridFor, traits, workgroupKernel } from '../workgroup/kernel';
import { finisher, type Fused, withFusedEpilogue } from './epilogue';

/** The code is unrolled along a row of the filter, so only the usual widths and strides get any. */
const [MAX_TAPS, MAX_STRIDE] = [7, 2];

interface Args {
  readonly x: Bound<'float32'>;
  readonly filter: Bound<'float32'>;
  readonly sums: Bound<'float32'>;
  readonly fused: Fused;
  readonly window: Window;
  /** The counts of images, rows, strips and channels. */
  readonly grid: readonly number[];
  readonly strip: Fixed<number>;
  readonly taps: Fixed<number>;
  readonly stride: Fixed<number>;
}

const convolveStrips = workgroupKernel<Args>('depthwise', (args, frame) => {
  const { x, filter, window, grid, strip, taps, stride } = args;
  const { inHeight, inWidth, outHeight, outWidth, inChannels: channels } = window;
  const index = frame.globalThread();
  when(index.lt(sizeOf(grid)), () => {
    const [item, row, which, channel] = coordinatesOf(index, grid);
    const first = which.mul(strip);
    const top = row.mul(window.strideY).sub(window.padTop);
    const columns = upTo((strip - 1) * stride + taps).map((i) => {
      const column = first.mul(stride).sub(window.padLeft).add(i);
      const isInside = inRange(column, inWidth);
      return { isInside, offset: select(isInside, column, 0).mulAdd(channels, channel) };
    });
    const sums = upTo(strip).map(() => local(float(0)));

    loop({ from: top.max(0), to: top.add(window.filterHeight).min(inHeight) }, (y) => {
      const line = item.mulAdd(inHeight, y).mul(inWidth).mul(channels);
      const firstTap = y.sub(top).mul(taps);
      const weights = upTo(taps).map((tap) => filter.load(firstTap.add(tap).mulAdd(channels, channel)));
      const inputs = columns.map(({ isInside, offset }) => select(isInside, x.load(line.add(offset)), 0));
      sums.forEach((sum, i) =>
        sum.set(
          weights.reduce((total, weight, tap) => inputs[i * stride + tap].mulAdd(weight, total), sum.get()),
        ),
      );
    });

    const finish = finisher(args.fused, channel);
    const pixel = item.mulAdd(outHeight, row).mulAdd(outWidth, first);
    sums.forEach((sum, i) => {
      const element = pixel.add(i).mulAdd(channels, channel);
      when(first.add(i).lt(outWidth), () => args.sums.store(element, finish(sum.get(), element)));
    });
  });
});

export const depthwiseConv2d: Schedules['depthwiseConv2d'] = ({ x, filter, window, epilogue }, output) => {
  const { batch, outHeight, outWidth, outChannels: channels, filterWidth, strideX } = window;
  const isUsual =
    channels === window.inChannels &&
    window.dilationY * window.dilationX === 1 &&
    filterWidth <= MAX_TAPS &&
    strideX <= Math.min(MAX_STRIDE, filterWidth);
  const strip = traits().hasFastSharedMemory ? 4 : 8;
  if (!isUsual || 2 * outWidth <= strip || x.size === 0 || filter.size === 0) return undefined;
  const grid = [batch, outHeight, Math.ceil(outWidth / strip), channels];
  return withFusedEpilogue(epilogue, output, { channels, parts: 1 }, (sums, fused) =>
    convolveStrips(gridFor(sizeFromShape(grid)), {
      x: new Bound(x),
      filter: new Bound(filter),
      sums,
      fused,
      window,
      grid,
      strip: new Fixed(strip),
      taps: new Fixed(filterWidth),
      stride: new Fixed(strideX),
    }),
  );
};
