// Products on the tensor cores of sm_80 and later, in TF32. Only the innermost step differs from the shared schedule.
//
// In `mma.m16n8k8`, thread `4g + t` of a warp gives the left factor's rows g and g + 8 and the right one's column g,
// each at depths t and t + 4, and gets the sums of those rows in columns 2t and 2t + 1. Which of the block's lines
// and depths these numbers mean is ours to choose, and they are chosen so that every load is a quad:
// - the quad of rows from 4g holds rows g and g + 8 of two instructions;
// - the quad of columns from 4g holds column g of four, which leaves a thread with the eight columns from 8t;
// - the two depths are 2t and 2t + 1, which puts the quads of eight neighbouring threads in different banks.
import { emit, type Float, type Local } from '@isotensor/kernels';
import { type Blocking, productSchedules, type Share, stagedProduct, thread } from '@isotensor/kernels/gpu';

const [WARP_ROWS, WARP_COLUMNS] = [64, 32];
const STEP_DEPTH = 8;

const quadOf = (values: Float[]): Float => emit('gpu.quad', 'float32', values, undefined, true);
const toTf32 = (x: Float): Float => emit('cuda.tf32', 'float32', [x]);

function multiplyAdd(left: Float[], right: Float[], sums: Local<'float32'>[]): void {
  const result = emit('cuda.mma', 'float32', [quadOf(left), ...right, quadOf(sums.map((sum) => sum.get()))]);
  sums.forEach((sum, lane) => sum.set(emit('gpu.lane', 'float32', [result], lane, false)));
}

function shareOf({ side, slab }: Blocking): Share {
  const [warp, g, t] = [thread().shr(5), thread().shr(2).and(7), thread().and(3)];
  const warpsAcross = side / WARP_COLUMNS;
  const firstRow = warp.shr(Math.log2(warpsAcross)).mul(WARP_ROWS);
  const firstColumn = warp.and(warpsAcross - 1).mul(WARP_COLUMNS);
  const rowQuads = [0, WARP_ROWS / 2].map((offset) => g.mulAdd(4, firstRow).add(offset));
  return {
    rowQuads,
    columnQuads: [0, 4].map((offset) => t.mulAdd(8, firstColumn).add(offset)),
    add({ sums }, left, right) {
      for (let from = 0; from < slab; from += STEP_DEPTH) {
        const depths = [0, 1].map((offset) => t.mulAdd(2, from + offset));
        const [a, nextA] = depths.map((k) => rowQuads.flatMap((line) => left.quad(k, line)));
        const [b, nextB] = depths.map((k) => right.quad(k, g.mulAdd(4, firstColumn)));
        for (let i = 0; i < a.length; i += 2) {
          const [upper, lower] = [sums[i], sums[i + 1]];
          for (let j = 0; j < b.length; j++) {
            const rows = [a[i], a[i + 1], nextA[i], nextA[i + 1]];
            multiplyAdd(rows, [b[j], nextB[j]], [upper[j], upper[j + 4], lower[j], lower[j + 4]]);
          }
        }
      }
    },
  };
}

export const tensorCoreSchedules = productSchedules({
  blockings: [
    { side: 128, tile: 8, slab: 16 },
    { side: 64, tile: 8, slab: 8 },
  ],
  multiply: stagedProduct('tensorCoreProduct', shareOf, toTf32),
});
