// The code of a Winograd convolution. An item is a block of patches against some panels of the filter.
//
// Everything that is transformed lives in the thread's scratch memory, and so in its cache. That goes for the
// filter too: it stays packed as for a direct convolution, at 9/16 of the size, and is as quick when it changes
// in every step.
import {
  type Activation,
  type Float,
  float,
  guarded,
  inRange,
  type Int,
  int,
  type Local,
  loop,
  select,
  when,
  type Window,
} from '@isotensor/kernels';
import { upTo } from '@isotensor/kernels/internal';
import {
  anyLane,
  elementAt,
  loadSplat,
  loadVector,
  store,
  storeFirst,
  vectorLocal,
} from '../vector/instructions';
import { forEachCoordinate } from '../vector/loops';
import { activationAt } from './epilogue';
import { accumulate } from './tile';
import { type Seen, template } from './template';

/** A patch of 4×4 pixels, a filter and their products are each transformed to this many points. */
export const POINTS = 16;

type Transform = (line: Float[]) => Float[];

const ofPixels: Transform = ([a, b, c, d]) => [a.sub(c), b.add(c), c.sub(b), d.sub(b)];
const ofTaps: Transform = ([a, b, c]) => {
  const ends = a.add(c);
  return [a, ends.add(b), ends.sub(b), c];
};
/** The halves that the textbook puts into the filter cost nothing here. */
const ofSums: Transform = ([a, b, c, d]) => [b.add(c).mulAdd(0.5, a), b.sub(c).mulAdd(0.5, d)];

/** Applies a transform along the rows of a square, and then along its columns. */
function transformSquare(
  transform: Transform,
  size: number,
  read: (row: number, column: number) => Float,
  write: (value: Float, row: number, column: number) => void,
): void {
  const rows = upTo(size).map((row) => transform(upTo(size).map((column) => read(row, column))));
  rows[0].forEach((_, column) =>
    transform(rows.map((row) => row[column])).forEach((value, row) => write(value, row, column)),
  );
}

/** Gives one address after another, which keeps the multiples of the stride out of the registers. */
function stepping(start: Int, stride: Int): () => Int {
  let last: Int | undefined;
  return () => (last = last ? last.add(stride) : start);
}

interface Variant {
  rows: number;
  vectors: number;
  activation: Activation;
  hasBias: boolean;
  hasScale: boolean;
  hasResidual: boolean;
}

/** Addresses and strides are in bytes. */
interface Args extends Record<'image' | 'filter' | 'output' | 'bias' | 'scale' | 'residual', number> {
  activationArgs: number[];
  window: Window;
  /** `grid` counts images, and patches down and across. A slice is the input channels that are taken at once. */
  cuts: { grid: number[] } & Record<
    'patches' | 'blockPatches' | 'shares' | 'sharePanels' | 'slices' | 'slice',
    number
  >;
  /** A pixel of zeros and [patch, point, channel]; then [point, channel, column]; then [patch, point, column]. */
  scratch: Record<'start' | 'perThread' | 'filtersAt' | 'sumsAt' | 'pixelStride' | 'filterStride', number>;
}

/** The first output of a patch. */
type Corner = [image: Int, y: Int, x: Int];

class Block {
  private readonly zeros: Int;
  private readonly pixels: Int;
  private readonly filters: Int;
  private readonly sums: Int;
  private readonly count: Int;
  private readonly panelRowBytes: number;

  constructor(
    private readonly variant: Variant,
    private readonly args: Seen<Args>,
    private readonly lanes: number,
    thread: Int,
    private readonly first: Int,
  ) {
    const { scratch, cuts } = args;
    this.zeros = scratch.start.add(thread.mul(scratch.perThread));
    [this.pixels, this.filters, this.sums] = [scratch.pixelStride, scratch.filtersAt, scratch.sumsAt].map(
      (offset) => this.zeros.add(offset),
    );
    this.count = cuts.patches.sub(first).min(cuts.blockPatches);
    this.panelRowBytes = 4 * lanes * variant.vectors;
  }

  transformPixels(): void {
    const { window, scratch } = this.args;
    const channels = { to: window.inChannels.shl(2), step: 4 * this.lanes };
    loop(channels, (offset) => store(this.zeros.add(offset), vectorLocal(float(0)).get()));
    this.forEachPatch((corner, patch) => {
      const sources = upTo(4).map((row) =>
        upTo(4).map((column) => this.pixelAt(corner, int(row), int(column))),
      );
      const points = this.pixels.add(patch.mul(POINTS).mul(scratch.pixelStride));
      loop(channels, (offset) => {
        const next = stepping(points.add(offset), scratch.pixelStride);
        const read = (row: number, column: number): Float =>
          loadVector('float32', sources[row][column].add(offset));
        transformSquare(ofPixels, 4, read, (value) => store(next(), value));
      });
    });
  }

  /** All the block's outputs for the panel that starts at this channel. */
  convolve(column: Int): void {
    const { window, cuts } = this.args;
    const panel = this.args.filter.add(column.mul(window.inChannels).mul(4 * 9));
    loop(cuts.slices, (index) => {
      const from = index.mul(cuts.slice);
      const depth = window.inChannels.sub(from).min(cuts.slice);
      this.transformFilter(panel.add(from.mul(this.panelRowBytes)), depth);
      this.multiply(from, depth);
    });
    this.finish(panel, column);
  }

  private transformFilter(taps: Int, depth: Int): void {
    const tapStride = this.args.window.inChannels.mul(this.panelRowBytes);
    loop({ to: depth.mul(this.panelRowBytes), step: 4 * this.lanes }, (offset) => {
      const nextTap = stepping(taps.add(offset), tapStride);
      const nextPoint = stepping(this.filters.add(offset), this.args.scratch.filterStride);
      transformSquare(
        ofTaps,
        3,
        () => loadVector('float32', nextTap()),
        (value) => store(nextPoint(), value),
      );
    });
  }

  private multiply(from: Int, depth: Int): void {
    const { lanes, panelRowBytes, count } = this;
    const { rows, vectors } = this.variant;
    const { pixelStride, filterStride } = this.args.scratch;
    const offsetOf = (row: number, vector: number): number =>
      row * POINTS * panelRowBytes + 4 * lanes * vector;
    loop(POINTS, (point) => {
      const filters = this.filters.add(point.mul(filterStride));
      const pixels = elementAt(this.pixels.add(point.mul(pixelStride)), from);
      loop({ to: count, step: rows }, (patch) => {
        const left = upTo(rows).map((row) =>
          pixels.add(patch.add(row).min(count.sub(1)).mul(POINTS).mul(pixelStride)),
        );
        const sums = upTo(rows).map(() => upTo(vectors).map(() => vectorLocal(float(0))));
        const segments = { segmentShape: [], segmentStrides: [], segmentLength: depth };
        accumulate({ type: 'float32', vectors }, segments, lanes, sums, left, [filters]);
        const address = this.sums.add(patch.mul(POINTS).add(point).mul(panelRowBytes));
        const storeAll = (total: (sum: Float, offset: number) => Float) => (): void =>
          sums.forEach((row, r) =>
            row.forEach((sum, v) => store(address, total(sum.get(), offsetOf(r, v)), offsetOf(r, v))),
          );
        when(
          from.eq(0),
          storeAll((sum) => sum),
          storeAll((sum, offset) => sum.add(loadVector('float32', address, offset))),
        );
      });
    });
  }

  private finish(panel: Int, column: Int): void {
    const { variant, args, lanes, panelRowBytes } = this;
    const { outHeight, outWidth, outChannels, dilationY, dilationX } = args.window;
    const channels = { from: column, to: column.add(variant.vectors * lanes).min(outChannels), step: lanes };
    this.forEachPatch((corner, patch) => {
      const [image, y, x] = corner;
      const pixel = elementAt(args.output, image.mul(outHeight).add(y).mul(outWidth).add(x).mul(outChannels));
      const [down, across] = [dilationY.mul(outWidth), dilationX].map((step) => step.mul(outChannels).shl(2));
      const [hasBelow, hasRight] = [y.add(dilationY).lt(outHeight), x.add(dilationX).lt(outWidth)];
      const places = [pixel, pixel.add(across), pixel.add(down), pixel.add(down).add(across)];
      const exists = [int(1), ...[hasRight, hasBelow, hasRight.and(hasBelow)].map((has) => has.to('int32'))];
      loop(channels, (channel) => {
        const within = channel.sub(column);
        const points = elementAt(this.sums.add(patch.mul(POINTS * panelRowBytes)), within);
        const results = upTo(4).map(() => vectorLocal(float(0)));
        // The points were written column by column.
        const read = (row: number, col: number): Float =>
          loadVector('float32', points, (4 * col + row) * panelRowBytes);
        transformSquare(ofSums, 4, read, (value, row, col) => results[2 * row + col].set(value));
        // An infinity cancels to NaN in the transforms, and only the plain sum tells what it should have given.
        const all = results.map((result) => result.get()).reduce((a, b) => a.add(b));
        when(anyLane(all.sub(all).ne(0)), () => this.sumDirectly(corner, elementAt(panel, within), results));

        const bias = variant.hasBias && loadVector('float32', elementAt(args.bias, channel));
        const scale = variant.hasScale && loadVector('float32', elementAt(args.scale, channel));
        const activate = activationAt(variant.activation, args.activationArgs, channel);
        results.forEach((result, i) => {
          const address = elementAt(select(exists[i].ne(0), places[i], pixel), channel);
          let total = !bias
            ? result.get()
            : scale
              ? result.get().mulAdd(scale, bias)
              : result.get().add(bias);
          if (variant.hasResidual)
            total = total.add(loadVector('float32', address.add(args.residual.sub(args.output))));
          storeFirst(outChannels.sub(channel).mul(exists[i]), address, activate(total));
        });
      });
    });
  }

  private sumDirectly(corner: Corner, taps: Int, results: Local<'float32'>[]): void {
    const { inChannels } = this.args.window;
    for (const result of results) result.set(float(0));
    loop(9, (tap) => {
      const [row, column] = [tap.div(3), tap.rem(3)];
      const pixels = upTo(4).map((i) => this.pixelAt(corner, row.add(i >> 1), column.add(i & 1)));
      loop(inChannels, (channel) => {
        const weights = loadVector(
          'float32',
          taps.add(tap.mul(inChannels).add(channel).mul(this.panelRowBytes)),
        );
        results.forEach((result, i) =>
          result.update((sum) => loadSplat('float32', elementAt(pixels[i], channel)).mulAdd(weights, sum)),
        );
      });
    });
  }

  private forEachPatch(visit: (corner: Corner, patch: Int) => void): void {
    const { cuts, window } = this.args;
    // Each run of `dilation` patches covers twice as many outputs.
    const along = (index: Int, dilation: Int): Int =>
      index.shl(1).sub(guarded(dilation.gt(1), () => index.rem(dilation), int(0)));
    forEachCoordinate(cuts.grid, this.first, this.first.add(this.count), ([image, down, across], index) =>
      visit([image, along(down, window.dilationY), along(across, window.dilationX)], index.sub(this.first)),
    );
  }

  /** Where the channels of one of a patch's 4×4 pixels are. */
  private pixelAt([image, top, left]: Corner, row: Int, column: Int): Int {
    const { inHeight, inWidth, inChannels, padTop, padLeft, dilationY, dilationX } = this.args.window;
    const [y, x] = [top.sub(padTop).add(row.mul(dilationY)), left.sub(padLeft).add(column.mul(dilationX))];
    const address = elementAt(
      this.args.image,
      image.mul(inHeight).add(y).mul(inWidth).add(x).mul(inChannels),
    );
    return select(inRange(y, inHeight).and(inRange(x, inWidth)), address, this.zeros);
  }
}

export const runBlocks = template<Variant, Args>(
  'winograd',
  (variant, args, { begin, end, thread }, { lanes }) => {
    const { shares, blockPatches, sharePanels } = args.cuts;
    const width = variant.vectors * lanes;
    loop({ from: begin, to: end }, (item) => {
      const block = new Block(variant, args, lanes, thread, item.div(shares).mul(blockPatches));
      const from = item.rem(shares).mul(sharePanels).mul(width);
      block.transformPixels();
      loop(
        { from, to: from.add(sharePanels.mul(width)).min(args.window.outChannels), step: width },
        (column) => block.convolve(column),
      );
    });
  },
);
