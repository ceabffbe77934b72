// What depthwise convolution and pooling share: each channel of an output pixel folds a window of the same
// channel. Vectors run along the channels.
//
// An item is a row of the output. Padding is skipped, never read. Where the window lies wholly inside the
// row, a few neighbouring pixels are computed together and share their loads.
import {
  type Activation,
  type Float,
  float,
  type Int,
  int,
  type Local,
  local,
  loop,
  select,
  type Window,
  when,
} from '@isotensor/kernels';
import { upTo } from '@isotensor/kernels/internal';
import { target } from '../tier';
import { elementAt, loadVector, storeFirst, vectorLocal } from '../vector/instructions';
import { forEachCoordinate, forEachVector, storeSpans } from '../vector/loops';
import { activationAt, isChain } from './epilogue';
import { type Seen, template } from './template';

const PIXELS_PER_TILE = 4;
/** Where many pixels go singly, each keeps this many sums in flight. Elsewhere that is not worth its code. */
const VECTORS_PER_PIXEL = 4;
/** A window that is wider, or that moves farther, shares too few loads to be worth code of its own. */
const MAX_UNROLLED = { width: 7, step: 4 };

export interface Mode {
  readonly kind: 'weighted' | 'max' | 'avg';
  readonly activation: Activation;
}

/** Addresses, with 0 for what there is none of. The source has as many channels as the output. */
export type Operands = Readonly<
  Record<'source' | 'output' | 'filter' | 'bias', number> & { activationArgs: readonly number[] }
>;

/** With the shape of the unrolled code. A `width` of 0 means that there is none. */
interface Variant extends Mode {
  hasBias: boolean;
  width: number;
  stride: number;
  dilation: number;
  /** How many vectors of channels a single pixel takes at once. */
  vectors: number;
}

interface Args {
  window: Window;
  operands: Operands;
  /** The pixels from here to `innerTo` need no horizontal padding. */
  innerFrom: number;
  innerTo: number;
}

/** The taps from `from` to `to` are those of a window at `start` that fall inside the image. */
function tapsInside(start: Int, size: Int, taps: Int, dilation: Int): { from: Int; to: Int } {
  const [from, to] = [local(start.neg()), local(size.sub(start))];
  when(dilation.gt(1), () =>
    [from, to].forEach((bound) => bound.update((b) => b.add(dilation).sub(1).div(dilation))),
  );
  return { from: from.get().max(0), to: to.get().min(taps) };
}

/** The code for one row of the output. */
class Row {
  private readonly pixelBytes: Int;
  private readonly top: Int;
  private readonly rows: { from: Int; to: Int };

  constructor(
    private readonly variant: Variant,
    private readonly args: Seen<Window & Operands>,
    private readonly lanes: number,
    private readonly image: Int,
    private readonly y: Int,
  ) {
    this.pixelBytes = args.outChannels.shl(2);
    this.top = y.mul(args.strideY).sub(args.padTop);
    this.rows = tapsInside(this.top, args.inHeight, args.filterHeight, args.dilationY);
  }

  /** One pixel, anywhere. */
  pixel(x: Int): void {
    const { args, pixelBytes } = this;
    const left = x.mul(args.strideX).sub(args.padLeft);
    const columns = tapsInside(left, args.inWidth, args.filterWidth, args.dilationX);
    this.fold(x, [1, this.variant.vectors], left, columns.to.sub(columns.from), (sums, source, filter) => {
      loop(columns, (tap) => {
        const offset = tap.mul(pixelBytes);
        const [values, weights] = [source.add(offset.mul(args.dilationX)), filter.add(offset)];
        sums.forEach((sum, v) => {
          const at = (address: Int): Float => loadVector('float32', address, 4 * this.lanes * v);
          this.take(sum, at(values), at(weights));
        });
      });
    });
  }

  /** Neighbouring pixels whose windows are inside the row. */
  tile(x: Int): void {
    const { width, stride, dilation } = this.variant;
    const left = x.mul(stride).sub(this.args.padLeft);
    const columns = (PIXELS_PER_TILE - 1) * stride + (width - 1) * dilation + 1;
    this.fold(x, [PIXELS_PER_TILE, 1], left, int(width), (sums, source, filter) => {
      // Stepping one address along keeps the multiples of the stride out of the registers.
      const run = (count: number, start: Int): Int[] =>
        upTo(count - 1).reduce(
          (addresses) => [...addresses, addresses[addresses.length - 1].add(this.pixelBytes)],
          [start],
        );
      const weights = run(width, filter).map((address) => loadVector('float32', address));
      run(columns, source).forEach((address, column) => {
        const values = loadVector('float32', address);
        sums.forEach((sum, pixel) => {
          const tap = (column - pixel * stride) / dilation;
          if (tap in weights) this.take(sum, values, weights[tap]);
        });
      });
    });
  }

  private take(sum: Local<'float32'>, values: Float, weights: Float): void {
    const { kind } = this.variant;
    sum.update((s) =>
      kind === 'weighted' ? values.mulAdd(weights, s) : kind === 'max' ? s.atLeast(values) : s.add(values),
    );
  }

  private fold(
    x: Int,
    [pixels, vectors]: [number, number],
    left: Int,
    columns: Int,
    foldRow: (sums: Local<'float32'>[], source: Int, filter: Int) => void,
  ): void {
    const { variant, args, pixelBytes, rows } = this;
    const { outChannels: channels } = args;
    const firstRow = this.image.mul(args.inHeight).add(this.top).add(rows.from.mul(args.dilationY));
    const source = args.source.add(firstRow.mul(args.inWidth).add(left).mul(pixelBytes));
    const sourceStep = args.dilationY.mul(args.inWidth).mul(pixelBytes);
    const filterStep = args.filterWidth.mul(pixelBytes);
    const filter = args.filter.add(rows.from.mul(filterStep));
    const output = args.output.add(
      this.image.mul(args.outHeight).add(this.y).mul(args.outWidth).add(x).mul(pixelBytes),
    );
    const height = rows.to.sub(rows.from).max(0);
    const area = height.mul(columns.max(0)).to('float32');

    loop({ to: channels, step: vectors * this.lanes }, (first) => {
      const starts = upTo(vectors).map((v) => (v ? first.add(v * this.lanes) : first));
      const sums = starts.map((channel) => {
        const start = variant.hasBias
          ? loadVector('float32', elementAt(args.bias, channel))
          : float(variant.kind === 'max' ? -Infinity : 0);
        return upTo(pixels).map(() => vectorLocal(start));
      });
      const cursors = [source, filter].map((address) => local(elementAt(address, first)));
      loop(height, () => {
        foldRow(sums.flat(), cursors[0].get(), cursors[1].get());
        [sourceStep, filterStep].forEach((step, i) => cursors[i].update((address) => address.add(step)));
      });
      starts.forEach((channel, v) => {
        const finish =
          variant.kind === 'avg'
            ? (sum: Float): Float => sum.div(area)
            : activationAt(variant.activation, args.activationArgs, channel);
        const count = channels.sub(channel);
        sums[v].reduce(
          (address, sum) => {
            storeFirst(count, address, finish(sum.get()));
            return address.add(pixelBytes);
          },
          elementAt(output, channel),
        );
      });
    });
  }
}

const rows = template<Variant, Args>(
  'stencil',
  (variant, { window, operands, innerFrom, innerTo }, { begin, end }, { lanes }) => {
    const args = { ...window, ...operands };
    forEachCoordinate([args.batch, args.outHeight], begin, end, ([image, y], index) => {
      const { activation } = variant;
      const row = new Row(
        isChain(activation) ? { ...variant, activation: 'linear' } : variant,
        args,
        lanes,
        image,
        y,
      );
      if (variant.width > 0) {
        // The last tile moves back to end with the run, and computes some pixels a second time.
        loop({ from: innerFrom, to: innerTo, step: PIXELS_PER_TILE }, (x) =>
          row.tile(x.min(innerTo.sub(PIXELS_PER_TILE))),
        );
      }
      const skipped = innerTo.sub(innerFrom);
      loop(window.outWidth.sub(skipped), (i) => row.pixel(select(i.lt(innerFrom), i, i.add(skipped))));
      if (!isChain(activation)) return;
      const length = args.outWidth.mul(args.outChannels);
      const [output, activate] = [
        elementAt(args.output, index.mul(length)),
        activationAt(activation, args.activationArgs, int(0)),
      ];
      forEachVector(lanes, 2, length, (spans) =>
        storeSpans(
          output,
          spans,
          spans.map((span) => activate(loadVector('float32', elementAt(output, span.index)))),
        ),
      );
    });
  },
);

export function runStencil({ kind, activation }: Mode, operands: Operands, window: Window): void {
  const { filterWidth: width, strideX: stride, dilationX: dilation, padLeft, outWidth } = window;
  const from = Math.max(Math.ceil(padLeft / stride), 0);
  const to = Math.min(
    Math.floor((window.inWidth - 1 + padLeft - (width - 1) * dilation) / stride) + 1,
    outWidth,
  );
  const isTiled =
    width <= MAX_UNROLLED.width &&
    Math.max(stride, dilation) <= MAX_UNROLLED.step &&
    to - from >= PIXELS_PER_TILE;
  const isMostlyEdge = !isTiled || 4 * (to - from) < 3 * outWidth;
  const shape = isTiled ? { width, stride, dilation } : { width: 0, stride: 0, dilation: 0 };
  rows(
    {
      kind,
      activation,
      hasBias: operands.bias !== 0,
      width: shape.width,
      stride: shape.stride,
      dilation: shape.dilation,
      vectors:
        isMostlyEdge && window.outChannels > (VECTORS_PER_PIXEL - 1) * target().lanes ? VECTORS_PER_PIXEL : 1,
    },
    { window, operands, innerFrom: isTiled ? from : 0, innerTo: isTiled ? to : 0 },
    window.batch * window.outHeight,
    (outWidth * window.outChannels * (window.filterHeight * width + 4)) / 4,
  );
}
