// Tensors past 2 GiB on the CPU, where a byte's address or offset no longer fits in an int32. The heap holds only
// one, so it is either an op's input or its result. Ops that need both get two of 1.25 GiB, one across the line.
import { configureCpu } from '@isotensor/backend-cpu';
import * as tf from '@isotensor/core';
import { compile } from '@isotensor/graph';
import { tiersHere } from '../cpu-tiers';
import { Dice } from '../dice';
import { during, type Part } from '../setting';
import { attempt, maxOver, sumOver, verify } from '../work/case';
import { CASE_NAMES, drawCase, Program } from '../work/program';

const [ROWS, COLUMNS, FEWER_ROWS] = [32_800, 16_400, 20_000];
const CHANNELS = 16;

// Small whole numbers with long periods, so that sums are exact and a wrong place shows.
const down = (i: number): number => (i % 251) - 125;
const across = (j: number): number => (j % 13) - 6;
const at = (i: number, j: number): number => down(i) + across(j);

const vector = (length: number, value: (i: number) => number): tf.Tensor =>
  tf.tensor1d(new Float32Array(length).map((_, i) => value(i)));
const column = (rows = ROWS): tf.Tensor => vector(rows, down).expandDims(1);
const row = (): tf.Tensor => vector(COLUMNS, across).expandDims(0);
const table = (rows = ROWS): tf.Tensor => column(rows).add(row());
const asImage = (x: tf.Tensor): tf.Tensor4D => x.reshape([1, ROWS, COLUMNS / CHANNELS, CHANNELS]);
const backwards = (rows: number): tf.Tensor => tf.range(rows - 1, -1, -1, 'int32');

type Trial = [
  name: string,
  compute: (x: tf.Tensor) => tf.Tensor,
  shape: number[],
  expected: (...at: number[]) => number,
];

/** The last of three runs, which is a replay. */
function replayed(body: (x: tf.Tensor) => tf.Tensor, x: tf.Tensor): tf.Tensor {
  const fast = compile(body);
  try {
    for (let run = 0; run < 2; run++) fast(x).dispose();
    return fast(x);
  } finally {
    fast.dispose();
  }
}

const WHOLE = [ROWS, COLUMNS];
const STRIDE = 41;
const strided = (channels: number): number[] => [1, ROWS / STRIDE, COLUMNS / CHANNELS / STRIDE, channels];
/** A tap of the 3×3 window of a strided result. */
const tap = (i: number, j: number, c: number, t: number): number =>
  at(STRIDE * i + Math.floor(t / 3), (STRIDE * j + (t % 3)) * CHANNELS + c);
const rowSum = (i: number): number => sumOver(COLUMNS, (j) => at(i, j));

/** `x` is the whole table. */
const READERS: Trial[] = [
  ['a sum along rows', (x) => x.sum(1), [ROWS], rowSum],
  ['a sum across rows', (x) => x.sum(0), [COLUMNS], (j) => sumOver(ROWS, (i) => at(i, j))],
  ['a maximum of all', (x) => x.max(), [], () => 131],
  ['argMax', (x) => x.argMax(1), [ROWS], () => 12],
  ['topk', (x) => tf.topk(x, 2).values, [ROWS, 2], (i) => down(i) + 6],
  ['matMul', (x) => x.matMul(tf.ones([COLUMNS, 1])), [ROWS, 1], rowSum],
  [
    'conv2d',
    (x) => tf.conv2d(asImage(x), tf.ones([3, 3, CHANNELS, 2]), STRIDE, 'valid'),
    strided(2),
    (_, i, j) => sumOver(9 * CHANNELS, (t) => tap(i, j, t % CHANNELS, Math.floor(t / CHANNELS))),
  ],
  [
    'depthwiseConv2d',
    (x) => tf.depthwiseConv2d(asImage(x), tf.ones([3, 3, CHANNELS, 1]), STRIDE, 'valid'),
    strided(CHANNELS),
    (_, i, j, c) => sumOver(9, (t) => tap(i, j, c, t)),
  ],
  [
    'maxPool',
    (x) => tf.maxPool(asImage(x), 3, STRIDE, 'valid'),
    strided(CHANNELS),
    (_, i, j, c) => maxOver(9, (t) => tap(i, j, c, t)),
  ],
  ['gather', (x) => x.gather([COLUMNS - 1, 5], 1), [ROWS, 2], (i, j) => at(i, j ? 5 : COLUMNS - 1)],
  [
    'a slice backwards',
    (x) => tf.stridedSlice(x, [ROWS - 1, 0], [0, 20], [-(ROWS - 2), 1]),
    [2, 20],
    (i, j) => at(i ? 1 : ROWS - 1, j),
  ],
  [
    'a replay of a slice',
    (x) =>
      replayed(
        (x) =>
          x
            .slice(ROWS - 40)
            .transpose()
            .neg(),
        x,
      ),
    [COLUMNS, 40],
    (j, i) => -at(ROWS - 40 + i, j),
  ],
];

const SIDE = 1030;
const WRITERS: Trial[] = [
  ['a broadcast', () => table(), WHOLE, at],
  ['matMul', () => column().matMul(row()), WHOLE, (i, j) => down(i) * across(j)],
  [
    'conv2d',
    () =>
      tf.conv2d(
        vector(SIDE * SIDE, down).reshape<tf.Tensor4D>([1, SIDE, SIDE, 1]),
        vector(1024, across).reshape<tf.Tensor4D>([1, 2, 1, 512]),
        1,
        'valid',
      ),
    [1, SIDE, SIDE - 1, 512],
    (_, i, j, c) => sumOver(2, (t) => down(i * SIDE + j + t) * across(512 * t + c)),
  ],
  [
    'gather',
    () => table(7).gather(backwards(ROWS).mod(tf.scalar(7, 'int32'))),
    WHOLE,
    (i, j) => at((ROWS - 1 - i) % 7, j),
  ],
  [
    'scatterND',
    () => tf.scatterND([[ROWS - 1], [0], [ROWS - 1]], table(3), WHOLE),
    WHOLE,
    (i, j) => (i === 0 ? at(1, j) : i === ROWS - 1 ? at(0, j) + at(2, j) : 0),
  ],
  [
    'concat',
    () => tf.concat(new Array<tf.Tensor>(100).fill(table(ROWS / 100))),
    WHOLE,
    (i, j) => at(i % (ROWS / 100), j),
  ],
  [
    'pad',
    () =>
      table(9).pad(
        [
          [ROWS - 9, 0],
          [0, 0],
        ],
        3,
      ),
    WHOLE,
    (i, j) => (i < ROWS - 9 ? 3 : at(i - ROWS + 9, j)),
  ],
  ['a replay', () => replayed((x) => x.matMul(row()).max(1), column()), [ROWS], (i) => 6 * Math.abs(down(i))],
];

/** `x` is the table with fewer rows. */
const FEWER = [FEWER_ROWS, COLUMNS];
const powers = sumOver(COLUMNS, (j) => Math.exp(across(j)));
const MAPPERS: Trial[] = [
  ['an elementwise op', (x) => x.square(), FEWER, (i, j) => at(i, j) ** 2],
  ['transpose', (x) => x.transpose(), FEWER.toReversed(), (j, i) => at(i, j)],
  ['logSoftmax', (x) => x.logSoftmax(), FEWER, (_, j) => across(j) - Math.log(powers)],
  ['cumsum', (x) => x.cumsum(1), FEWER, (i, j) => sumOver(j + 1, (c) => at(i, c))],
  [
    'a packed operand',
    (x) => tf.ones([1, FEWER_ROWS]).matMul(x),
    [1, COLUMNS],
    (_, j) => sumOver(FEWER_ROWS, (i) => at(i, j)),
  ],
];

/** What the short form leaves out. */
const SLOW = /across|maximum|argMax|topk/;

export const huge: Part = async ({ seed, isShort }) => {
  const [dice, tiers] = [new Dice(seed, 'huge'), tiersHere()];
  let count = 0;

  const onEachTier = async (body: () => Promise<void>, chosen = tiers): Promise<void> => {
    for (const tier of chosen) await during(`on ${configureCpu({ tier, threads: 2 }).tier}`, body);
  };
  const run = async (trials: Trial[], x: tf.Tensor): Promise<void> => {
    for (const [name, compute, shape, expected] of trials) {
      await during(name, () =>
        verify(
          tf.tidy(() => compute(x)),
          { name: 'the result', shape, expected },
          dice,
        ),
      );
      count++;
    }
  };

  const whole = tf.tidy(() => table());
  await onEachTier(async () => {
    await run(
      READERS.filter(([name]) => !isShort || !SLOW.test(name)),
      whole,
    );
    // All else now lies above the table.
    for (const name of CASE_NAMES) await attempt(drawCase(dice, name), dice);
    const program = await Program.start(dice);
    for (let step = 0; step < (isShort ? 10 : 200); step++) await program.step(dice, isShort);
    program.dispose();
  });
  whole.dispose();
  await onEachTier(() => run(isShort ? [dice.pick(WRITERS.slice(0, -1))] : WRITERS, whole));
  if (!isShort) {
    const fewer = tf.tidy(() => table(FEWER_ROWS));
    await onEachTier(() => run(MAPPERS, fewer));
    fewer.dispose();
  }
  return `${count} ops on huge tensors, and mixed work above 2 GiB, on ${tiers.join(', ')}`;
};
