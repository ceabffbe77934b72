// What depthwise convolution and pooling share: each channel of an output pixel folds a window of the same
// channel. Vectors run along the channels.
//
// An item is a row of the output. Padding is skipped, never read. A few neighbouring pixels are computed together and
// share their loads, unless the window is too large or the row too short for that.
import {
  type Activation,
  type Float,
  float,
  inRange,
  type Int,
  int,
  type Local,
  local,
  loop,
  type Window,
  when,
} from '@isotensor/kernels';
import { upTo } from '@isotensor/kernels/internal';
import { target } from '../tier';
import { elementAt, loadVector, LINE, prefetch, store, storePart, vectorLocal } from '../vector/instructions';
import { forEachCoordinate, forEachVector, storeSpans } from '../vector/loops';
import { activationAt, isChain } from './epilogue';
import { type Seen, template } from './template';

const PIXELS_PER_TILE = 4;
/** A pixel that goes alone keeps this many sums in flight. */
const VECTORS_PER_PIXEL = 4;
/** A window that is wider, or that moves farther, shares too few loads to be worth code of its own. */
const MAX_UNROLLED = { width: 7, step: 4 };

/** A smaller image is near enough in the caches. */
const LARGE_BYTES = 3 * 2 ** 20;

export interface Mode {
  readonly kind: 'weighted' | 'max' | 'avg';
  readonly activation: Activation;
}

/** Addresses, with 0 for what there is none of. The source has as many channels as the output. */
export type Operands = Readonly<
  Record<'source' | 'output' | 'filter' | 'bias', number> & { activationArgs: readonly number[] }
>;

/** With the shape of the unrolled code. A `width` of 0 means that there is none, and that pixels go singly. */
interface Variant extends Mode {
  width: number;
  stride: number;
  dilation: number;
  /** How many of a tile's columns, on either side, may lie in the padding. */
  margin: number;
  /** How many vectors of channels are folded at once. */
  vectors: number;
  /** Whether there are fewer channels than a vector has lanes. */
  isNarrow: boolean;
  /** Whether it can ask for the source ahead of its use. */
  prefetches: boolean;
}

interface Args {
  window: Window;
  operands: Operands;
  /** 1 if the source is worth asking for ahead of its use. It is no variant, since a network has both kinds. */
  isLarge: number;
}

/** The sums of some pixels, for each of some vectors of channels. */
type Sums = Local<'float32'>[][];

/** The taps from `from` to `to` are those of a window at `start` that fall inside the image. */
function tapsInside(start: Int, size: Int, taps: Int, dilation: Int): { from: Int; to: Int } {
  const [from, to] = [local(start.neg()), local(size.sub(start))];
  when(dilation.gt(1), () =>
    [from, to].forEach((bound) => bound.update((b) => b.add(dilation).sub(1).div(dilation))),
  );
  return { from: from.get().max(0), to: to.get().min(taps) };
}

/** `count` addresses, `step` apart. Stepping one along keeps the multiples of the step out of the registers. */
function run(count: number, start: Int, step: Int): Int[] {
  const addresses = [start];
  while (addresses.length < count) addresses.push(addresses[addresses.length - 1].add(step));
  return addresses;
}

/** The code for one row of the output. */
class Row {
  private readonly pixelBytes: Int;
  /** How many rows of the window are inside the image. */
  private readonly height: Int;
  /** The addresses of the first of them in the image and in the filter, and the steps to the next. */
  private readonly starts: readonly Int[];
  private readonly steps: readonly Int[];
  readonly output: Int;

  constructor(
    private readonly variant: Variant,
    private readonly args: Seen<Window & Operands & Pick<Args, 'isLarge'>>,
    private readonly lanes: number,
    image: Int,
    y: Int,
  ) {
    const pixelBytes = (this.pixelBytes = args.outChannels.shl(2));
    const top = y.mul(args.strideY).sub(args.padTop);
    const rows = tapsInside(top, args.inHeight, args.filterHeight, args.dilationY);
    const firstRow = image.mul(args.inHeight).add(top).add(rows.from.mul(args.dilationY));
    const [sourceRow, filterRow] = [args.inWidth.mul(pixelBytes), args.filterWidth.mul(pixelBytes)];
    this.height = rows.to.sub(rows.from).max(0);
    this.starts = [args.source.add(firstRow.mul(sourceRow)), args.filter.add(rows.from.mul(filterRow))];
    this.steps = [args.dilationY.mul(sourceRow), filterRow];
    this.output = args.output.add(image.mul(args.outHeight).add(y).mul(args.outWidth).mul(pixelBytes));
  }

  pixel(x: Int): void {
    const { args, pixelBytes } = this;
    const left = x.mul(args.strideX).sub(args.padLeft);
    const columns = tapsInside(left, args.inWidth, args.filterWidth, args.dilationX);
    this.fold(x, 1, left, (sums, source, filter) =>
      loop(columns, (tap) => {
        const offset = tap.mul(pixelBytes);
        const [values, weights] = [source.add(offset.mul(args.dilationX)), filter.add(offset)];
        sums.forEach(([sum], v) => this.take(sum, this.load(values, v), this.load(weights, v)));
      }),
    );
  }

  tile(x: Int): void {
    const { args, pixelBytes } = this;
    const { width, stride, dilation, margin } = this.variant;
    const left = x.mul(stride).sub(args.padLeft);
    const count = (PIXELS_PER_TILE - 1) * stride + (width - 1) * dilation + 1;
    const guards = upTo(count).map((column) =>
      Math.min(column, count - 1 - column) < margin ? inRange(left.add(column), args.inWidth) : undefined,
    );
    this.fold(x, PIXELS_PER_TILE, left, (sums, source, filter) => {
      const [taps, columns] = [run(width, filter, pixelBytes), run(count, source, pixelBytes)];
      sums.forEach((pixels, v) => {
        const weights = taps.map((address) => this.load(address, v));
        columns.forEach((address, column) => {
          const takeColumn = (): void => {
            const values = this.load(address, v);
            pixels.forEach((sum, pixel) => {
              const tap = (column - pixel * stride) / dilation;
              if (tap in weights) this.take(sum, values, weights[tap]);
            });
          };
          const guard = guards[column];
          if (guard) when(guard, takeColumn);
          else takeColumn();
        });
      });
    });
  }

  /** While some bytes of the row are made, asks for as large a share of the next row's source, and of the output to come. */
  private lookAhead(from: Int, bytes: number): void {
    const growth = this.variant.stride ** 2;
    const source = this.starts[0].add(this.height.mul(this.steps[0])).add(from.mul(growth));
    const output = this.output.add(from).add(this.pixelBytes.mul(2 * PIXELS_PER_TILE));
    for (let at = 0; at < bytes * growth; at += LINE) prefetch(source, at);
    for (let at = 0; at < bytes; at += LINE) prefetch(output, at);
  }

  private load(address: Int, vector: number): Float {
    return loadVector('float32', address, 4 * this.lanes * vector);
  }

  private take(sum: Local<'float32'>, values: Float, weights: Float): void {
    const { kind } = this.variant;
    const s = sum.get();
    sum.set(
      kind === 'weighted' ? values.mulAdd(weights, s) : kind === 'max' ? s.atLeast(values) : s.add(values),
    );
  }

  /** How many elements of the image are in the window of each pixel. */
  private areas(pixels: number, left: Int): Float[] {
    const { inWidth, filterWidth, dilationX, strideX } = this.args;
    return upTo(pixels).map((pixel) => {
      const { from, to } = tapsInside(left.add(strideX.mul(pixel)), inWidth, filterWidth, dilationX);
      return this.height.mul(to.sub(from).max(0)).to('float32');
    });
  }

  private fold(
    x: Int,
    pixels: number,
    left: Int,
    foldRow: (sums: Sums, source: Int, filter: Int) => void,
  ): void {
    const { args, pixelBytes, lanes } = this;
    const { kind, activation, vectors, isNarrow } = this.variant;
    const starts = [this.starts[0].add(left.mul(pixelBytes)), this.starts[1]];
    const output = this.output.add(x.mul(pixelBytes));
    const areas = kind === 'avg' ? this.areas(pixels, left) : undefined;
    const step = 4 * lanes * vectors;
    const last = pixelBytes.sub(step);

    loop({ to: pixelBytes, step }, (next) => {
      // The last vectors move back to end with the channels, and compute some a second time.
      const offset = isNarrow ? int(0) : next.min(last);
      if (this.variant.prefetches)
        when(args.isLarge.ne(0), () =>
          this.lookAhead(x.mul(pixelBytes).add(next.mul(pixels)), step * pixels),
        );
      const firsts = upTo(vectors).map(() => vectorLocal(float(kind === 'max' ? -Infinity : 0)));
      if (kind === 'weighted') {
        when(args.bias.ne(0), () => {
          const bias = args.bias.add(offset);
          firsts.forEach((sum, v) => sum.set(this.load(bias, v)));
        });
      }
      const sums = firsts.map((first) => [first, ...upTo(pixels - 1).map(() => vectorLocal(first.get()))]);
      const cursors = starts.map((address) => local(address.add(offset)));
      loop(this.height, () => {
        foldRow(sums, cursors[0].get(), cursors[1].get());
        cursors.forEach((cursor, i) => cursor.set(cursor.get().add(this.steps[i])));
      });
      const addresses = run(pixels, output.add(offset), pixelBytes);
      sums.forEach((ofVector, v) => {
        const activate = activationAt(activation, args.activationArgs, offset.shr(2).add(v * lanes));
        ofVector.forEach((sum, pixel) => {
          const result = areas ? sum.get().div(areas[pixel]) : activate(sum.get());
          if (isNarrow) storePart(args.outChannels, addresses[pixel], result);
          else store(addresses[pixel], result, 4 * lanes * v);
        });
      });
    });
  }
}

const rows = template<Variant, Args>(
  'stencil',
  (variant, { window, operands, isLarge }, { begin, end }, { lanes }) => {
    const args = { ...window, ...operands, isLarge };
    const { activation } = variant;
    forEachCoordinate([args.batch, args.outHeight], begin, end, ([image, y]) => {
      const row = new Row(
        isChain(activation) ? { ...variant, activation: 'linear' } : variant,
        args,
        lanes,
        image,
        y,
      );
      if (variant.width === 0) loop(args.outWidth, (x) => row.pixel(x));
      else {
        // The last tile moves back too.
        const last = args.outWidth.sub(PIXELS_PER_TILE);
        loop({ to: args.outWidth, step: PIXELS_PER_TILE }, (x) => row.tile(x.min(last)));
      }
      if (!isChain(activation)) return;
      const activate = activationAt(activation, args.activationArgs, int(0));
      forEachVector(lanes, 2, args.outWidth.mul(args.outChannels), (spans) =>
        storeSpans(
          row.output,
          spans,
          spans.map((span) => activate(loadVector('float32', elementAt(row.output, span.index)))),
        ),
      );
    });
  },
);

/** Vectors that share a tile's addresses make it cheaper, as long as they fit the registers and few are computed twice. */
function vectorsInTile(channels: number, width: number): number {
  const { tier, lanes, registers } = target();
  const across = Math.ceil(channels / lanes);
  const suits = (vectors: number): boolean =>
    vectors * lanes <= channels &&
    vectors * PIXELS_PER_TILE + width < registers &&
    Math.ceil(across / vectors) * vectors <= 1.125 * across;
  // V8 would load for all of them first, and then spill.
  return tier === 'wasm' ? 1 : ([2, 3].find(suits) ?? 1);
}

export function runStencil({ kind, activation }: Mode, operands: Operands, window: Window): void {
  const { filterWidth: width, strideX: stride, dilationX: dilation, padLeft, outWidth, outChannels } = window;
  const { lanes, prefetches } = target();
  const padRight = (outWidth - 1) * stride + (width - 1) * dilation + 1 - padLeft - window.inWidth;
  // At least the margin of `same`, so that most layers share their code whatever their padding.
  const margin = Math.max(padLeft, padRight, ((width - 1) * dilation) >> 1);
  const isTiled =
    width <= MAX_UNROLLED.width &&
    Math.max(stride, dilation) <= MAX_UNROLLED.step &&
    margin < width * dilation &&
    outWidth >= PIXELS_PER_TILE;
  const alone = outChannels >= VECTORS_PER_PIXEL * lanes ? VECTORS_PER_PIXEL : 1;
  const sourceBytes = 4 * window.batch * window.inHeight * window.inWidth * outChannels;
  rows(
    {
      kind,
      activation,
      width: isTiled ? width : 0,
      stride: isTiled ? stride : 0,
      dilation: isTiled ? dilation : 0,
      margin: isTiled ? margin : 0,
      vectors: isTiled ? vectorsInTile(outChannels, width) : alone,
      isNarrow: outChannels < lanes,
      prefetches: prefetches && isTiled && stride <= 2,
    },
    { window, operands, isLarge: Number(sourceBytes >= LARGE_BYTES) },
    window.batch * window.outHeight,
    (outWidth * outChannels * (window.filterHeight * width + 4)) / 4,
  );
}
