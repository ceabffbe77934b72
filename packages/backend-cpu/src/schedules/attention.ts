// Attention without its matrix of scores. An item is a few vectors of queries, one query in each lane, which go
// through the keys a block at a time. So softmax needs no work across lanes, and keys and values are read where they
// are, an element at a time, whatever their strides. Only the queries and the results are turned.
//
// The softmax is the running one of Milakov and Gimelshein (2018): when a block raises a query's greatest logit,
// what has been summed so far is scaled down.
import type { Tensor, TensorSpec } from '@isotensor/core';
import { sizeFromShape, stridesOf } from '@isotensor/core/backend';
import {
  broadcast,
  type Chain,
  type Float,
  float,
  type Int,
  int,
  type Local,
  local,
  loop,
  math,
  type Problems,
  type Value,
  type View,
  viewOf,
  when,
} from '@isotensor/kernels';
import { upTo } from '@isotensor/kernels/internal';
import { addressOf, uninitialized } from '../memory/buffer';
import { threadCount } from '../threads/scheduler';
import { target } from '../tier';
import {
  elementAt,
  laneNumbers,
  loadSplat,
  loadVector,
  splat,
  store,
  storeFirst,
  vectorLocal,
} from '../vector/instructions';
import { transposeSquare } from '../vector/lanes';
import { forEachCoordinate, offsetOf } from '../vector/loops';
import { floatsOf, inputsOf, loadInput, readingsOf } from './chain-inputs';
import { copy } from './copy';
import { floatBits, inBytes, type Seen, template } from './template';
import { tileFor } from './tile';

/** So many rows of keys, and then of values, stay in the L1 cache beside an item's own vectors. */
const KEYS_PER_BLOCK = 64;
/** The greatest logit starts finite, so that a block of nothing but masked keys gives zeros, not NaN. */
const LOWEST = -3.4028234663852886e38;

interface Variant {
  /** Of queries, in an item. */
  vectors: number;
  /** The rows of a tile in each of the two products: keys, and columns of the values. */
  keyRows: number;
  valueRows: number;
  chain: Chain | undefined;
  readings: string;
}

/** Addresses and strides are in bytes. Strides are those of the batch, then of a row and of a column. */
interface Matrices {
  start: number;
  strides: number[];
}

interface Args extends Record<'query' | 'key' | 'value' | 'output', Matrices> {
  /** The batch, and then the items of one matrix. */
  grid: number[];
  sizes: Record<'queries' | 'keys' | 'depth' | 'width' | 'block', number>;
  /** The chain's other inputs, and the strides of one after another. */
  xs: { starts: number[]; strides: number[] };
  numbers: number[];
  /** A thread's panels, with a row of vectors for each column of the queries, key of a block and column of the sums. */
  scratch: Record<'start' | 'perThread' | 'weightsAt' | 'sumsAt', number>;
}

/** One matrix of a batch. */
interface Matrix {
  readonly start: Int;
  readonly down: Int;
  readonly across: Int;
}

function matrixAt(at: readonly Int[], start: Int, strides: readonly Int[]): Matrix {
  const [down, across] = strides.slice(-2);
  return { start: offsetOf(at, strides.slice(0, -2), start), down, across };
}

/** The code of one item. */
class Item {
  private readonly rowBytes: number;
  private readonly vectors: number[];
  private readonly first: Int;
  private readonly panels: Record<'queries' | 'weights' | 'sums', Int>;
  private readonly greatest: Local<'float32'>[];
  private readonly totals: Local<'float32'>[];

  constructor(
    private readonly variant: Variant,
    private readonly args: Seen<Args>,
    private readonly lanes: number,
    private readonly at: readonly Int[],
    scratch: Int,
  ) {
    this.vectors = upTo(variant.vectors);
    this.rowBytes = 4 * lanes * variant.vectors;
    this.first = at[at.length - 1].mul(lanes * variant.vectors);
    const { weightsAt, sumsAt } = args.scratch;
    this.panels = { queries: scratch, weights: scratch.add(weightsAt), sums: scratch.add(sumsAt) };
    this.greatest = this.vectors.map(() => vectorLocal(float(LOWEST)));
    this.totals = this.vectors.map(() => vectorLocal(float(0)));
  }

  run(): void {
    const { keys, width, block } = this.args.sizes;
    this.turnQueries();
    loop(width.add(this.variant.valueRows), (row) => this.write(this.panels.sums, row, () => float(0)));
    loop(keys.add(block).sub(1).div(block), (index) => {
      const from = index.mul(block);
      const count = keys.sub(from).min(block);
      this.score(from, count);
      this.mix(from, count, this.weigh(from, count));
    });
    this.turnResults();
  }

  private matrix(name: 'query' | 'key' | 'value' | 'output'): Matrix {
    return matrixAt(this.at, this.args[name].start, this.args[name].strides);
  }

  private read(panel: Int, row: Int, v: number): Float {
    return loadVector('float32', panel.add(row.mul(this.rowBytes)), 4 * this.lanes * v);
  }

  private write(panel: Int, row: Int, value: (v: number) => Float): void {
    const address = panel.add(row.mul(this.rowBytes));
    this.vectors.map(value).forEach((vector, v) => store(address, splat(vector), 4 * this.lanes * v));
  }

  /** Lanes past the last query repeat it. */
  private turnQueries(): void {
    const { lanes, rowBytes } = this;
    const [{ start, down }, { queries, depth }] = [this.matrix('query'), this.args.sizes];
    loop({ to: lanes * this.vectors.length, step: lanes }, (lane) => {
      const rows = upTo(lanes).map((i) =>
        start.add(this.first.add(lane).add(i).min(queries.sub(1)).mul(down)),
      );
      loop({ to: depth, step: lanes }, (column) => {
        const turned = transposeSquare(rows.map((row) => loadVector('float32', elementAt(row, column))));
        const address = elementAt(this.panels.queries.add(column.mul(rowBytes)), lane);
        turned.forEach((vector, i) => store(address, vector, i * rowBytes));
      });
    });
  }

  /** A tile of sums, over `count` rows of a panel and as many elements, `stride` apart, from each of `rows`. */
  private multiply(rows: Int[], stride: Int, panel: Int, count: Int): Local<'float32'>[][] {
    const sums = rows.map(() => this.vectors.map(() => vectorLocal(float(0))));
    const distance = local(int(0));
    loop({ from: panel, to: panel.add(count.mul(this.rowBytes)), step: this.rowBytes }, (position) => {
      const factors = this.vectors.map((v) => loadVector('float32', position, 4 * this.lanes * v));
      const offset = distance.get();
      rows.forEach((row, r) => {
        const x = loadSplat('float32', row.add(offset));
        factors.forEach((factor, v) => sums[r][v].update((sum) => x.mulAdd(factor, sum)));
      });
      distance.set(offset.add(stride));
    });
    return sums;
  }

  private score(from: Int, count: Int): void {
    const { keyRows } = this.variant;
    const [{ start, down, across }, { keys, depth }] = [this.matrix('key'), this.args.sizes];
    loop({ to: count, step: keyRows }, (key) => {
      const rows = upTo(keyRows).map((r) => start.add(from.add(key).add(r).min(keys.sub(1)).mul(across)));
      const scores = this.multiply(rows, down, this.panels.queries, depth);
      scores.forEach((row, r) => this.write(this.panels.weights, key.add(r), (v) => row[v].get()));
    });
  }

  /** The function from a key's scores to its logits. */
  private logits(): (score: Float, key: Int, v: number) => Float {
    const { chain, readings } = this.variant;
    if (!chain) return (score) => score;
    const { xs, grid, sizes } = this.args;
    const numbers = floatsOf(this.args.numbers);
    const loads = inputsOf(readings).map((input, i) => {
      const rank = grid.length + 1;
      const { start, down, across } = matrixAt(
        this.at,
        xs.starts[i],
        xs.strides.slice(i * rank, (i + 1) * rank),
      );
      const starts = this.vectors.map((v) => {
        const query = this.first.add(v * this.lanes);
        return (input.step === null ? laneNumbers().add(query).min(sizes.queries.sub(1)) : query)
          .mul(down)
          .add(start);
      });
      return (key: Int, v: number): Value => loadInput(input, starts[v].add(key.mul(across)));
    });
    return (score, key, v) => chain.bind([score, ...loads.map((load) => load(key, v))], numbers)() as Float;
  }

  /** Turns the scores into weights, and gives the factors for the sums so far. A NaN reaches the totals. */
  private weigh(from: Int, count: Int): Float[] {
    const { greatest, totals, vectors } = this;
    const { weights } = this.panels;
    const [before, logitOf] = [greatest.map((most) => most.get()), this.logits()];
    loop(count, (key) =>
      this.write(weights, key, (v) => {
        const logit = logitOf(this.read(weights, key, v), from.add(key), v);
        greatest[v].update((most) => most.atLeast(logit));
        return logit;
      }),
    );
    const partials = vectors.map(() => vectorLocal(float(0)));
    loop(count, (key) =>
      this.write(weights, key, (v) => {
        const weight = math.expOfNonPositive(this.read(weights, key, v).sub(greatest[v].get()));
        partials[v].update((sum) => sum.add(weight));
        return weight;
      }),
    );
    const factors = vectors.map((v) => math.expOfNonPositive(before[v].sub(greatest[v].get())));
    totals.forEach((total, v) => total.update((sum) => sum.mulAdd(factors[v], partials[v].get())));
    return factors;
  }

  private mix(from: Int, count: Int, factors: Float[]): void {
    const { valueRows } = this.variant;
    const { weights, sums } = this.panels;
    const [{ start, down, across }, { width }] = [this.matrix('value'), this.args.sizes];
    const corner = start.add(from.mul(down));
    loop({ to: width, step: valueRows }, (column) => {
      const rows = upTo(valueRows).map((r) => corner.add(column.add(r).min(width.sub(1)).mul(across)));
      this.multiply(rows, down, weights, count).forEach((row, r) =>
        this.write(sums, column.add(r), (v) =>
          this.read(sums, column.add(r), v).mulAdd(factors[v], row[v].get()),
        ),
      );
    });
  }

  private turnResults(): void {
    const { lanes, rowBytes } = this;
    const { sums } = this.panels;
    const [{ start, down }, { queries, width }] = [this.matrix('output'), this.args.sizes];
    const shares = this.totals.map((total) => float(1).div(total.get()));
    loop(width, (row) => this.write(sums, row, (v) => this.read(sums, row, v).mul(shares[v])));
    loop({ to: queries.sub(this.first).min(lanes * this.vectors.length), step: lanes }, (lane) => {
      const query = this.first.add(lane);
      loop({ to: width, step: lanes }, (column) => {
        const address = elementAt(sums.add(column.mul(rowBytes)), lane);
        transposeSquare(upTo(lanes).map((i) => loadVector('float32', address, i * rowBytes))).forEach(
          (vector, i) =>
            when(query.add(i).lt(queries), () =>
              storeFirst(width.sub(column), elementAt(start.add(query.add(i).mul(down)), column), vector),
            ),
        );
      });
    });
  }
}

const attend = template<Variant, Args>('attention', (variant, args, { begin, end, thread }, { lanes }) => {
  const scratch = args.scratch.start.add(thread.mul(args.scratch.perThread));
  forEachCoordinate(args.grid, begin, end, (at) => new Item(variant, args, lanes, at, scratch).run());
});

const roundedUp = (count: number, step: number): number => Math.ceil(count / step) * step;

/** Of the heights that keep the registers nearly as busy as the tallest, the one that wastes the fewest rows. */
function rowsFor(count: number, tallest: number): number {
  const heights = upTo(Math.ceil(tallest / 3) + 1).map((less) => tallest - less);
  const cost = (rows: number): number => roundedUp(count, rows) * (1 + 1 / (2 * rows));
  return heights.reduce((best, rows) => (cost(rows) < cost(best) ? rows : best));
}

/** Fewer queries than fill half a vector are left to the products, and their scores take little memory. */
export function attention(problem: Problems['attention'], spec: TensorSpec): Tensor | undefined {
  const { key, value, logits, perm } = problem;
  const { lanes } = target();
  const [batch, [queries, depth]] = [key.shape.slice(0, -2), problem.query.shape.slice(-2)];
  const [keys, width] = value.shape.slice(-2);
  if (2 * queries <= lanes || depth * keys === 0 || perm.at(-1) !== perm.length - 1) return undefined;
  const source = problem.query;
  const query = source.strides.at(-1) === 1 ? source : viewOf(copy({ source }, source));
  const xs = problem.xs.map((x) => broadcast(x, [...batch, queries, keys]));

  const { vectors, rows: tallest } = tileFor(2 ** 10, queries);
  const keyRows = rowsFor(Math.min(keys, KEYS_PER_BLOCK), tallest);
  const valueRows = rowsFor(width, tallest);
  const block = roundedUp(Math.ceil(keys / Math.ceil(keys / KEYS_PER_BLOCK)), keyRows);
  const rowBytes = 4 * lanes * vectors;
  const weightsAt = roundedUp(depth, lanes) * rowBytes;
  const sumsAt = weightsAt + block * rowBytes;
  const perThread = sumsAt + roundedUp(width + valueRows, lanes) * rowBytes;
  const scratch = uninitialized({ shape: [threadCount(), perThread / 4], dtype: 'float32' });
  const output = uninitialized(spec);
  const outputStrides = perm.map((_, axis) => stridesOf(spec.shape)[perm.indexOf(axis)]);
  const matrices = (view: View): Matrices => ({ start: addressOf(view), strides: inBytes(view.strides) });
  const grid = [...batch, Math.ceil(queries / (lanes * vectors))];
  attend(
    { vectors, keyRows, valueRows, chain: logits?.chain, readings: readingsOf(xs, batch.length) },
    {
      query: matrices(query),
      key: matrices(key),
      value: matrices(value),
      output: { start: addressOf(output), strides: inBytes(outputStrides) },
      grid,
      sizes: { queries, keys, depth, width, block },
      xs: { starts: xs.map(addressOf), strides: xs.flatMap(({ strides }) => inBytes(strides)) },
      numbers: logits?.numbers.map(floatBits) ?? [],
      scratch: { start: addressOf(scratch), perThread, weightsAt, sumsAt },
    },
    sizeFromShape(grid),
    (keys * vectors * (depth + width + 16)) / 2,
  );
  return output;
}
