import { ALL_DTYPES, array, build, exact, filled, spec, ulpOf } from '../../authoring';
import type { Draw, NdArray, Spec } from '../../authoring';

type Args = [images: NdArray, size: number[], alignCorners?: boolean, halfPixelCenters?: boolean];

function drawResize(draw: Draw): Args {
  const [batch, height, width, channels] = draw.sizes(4, { min: [0, 1, 1, 0], max: [3, 500, 500, 70] });
  const resized = (length: number): number =>
    draw.pick(draw.int(1, 2 * length + 2), draw.int(1, length), length, 2 * length, 2 * length - 1, 1);
  const shape = batch === 1 && draw.bool() ? [height, width, channels] : [batch, height, width, channels];
  const mode = draw.pick([], [false, false], [true, false], [false, true]);
  return [draw.tensor(shape), [resized(height), resized(width)], mode[0], mode[1]];
}

/** Where each new pixel lies among the old ones. Each is one division of whole numbers, so its floor is exact. */
function positionsOf(...[images, size, alignCorners, halfPixelCenters]: Args): number[][] {
  return size.map((to, axis) => {
    const from = images.shape[images.rank - 3 + axis];
    return Array.from({ length: to }, (_, i) => {
      if (halfPixelCenters) return ((2 * i + 1) * from - to) / (2 * to);
      return alignCorners && to > 1 ? (i * (from - 1)) / (to - 1) : (i * from) / to;
    });
  });
}

const resizedShape = ({ shape }: NdArray, size: number[]): number[] => shape.toSpliced(-3, 2, ...size);

function bilinear(...args: Args): NdArray {
  const [images, size] = args;
  const [height, width, channels] = images.shape.slice(-3);
  const [rows, columns] = positionsOf(...args).map((positions, axis) =>
    positions.map((position) => {
      const within = Math.min(Math.max(position, 0), [height, width][axis] - 1);
      const [pixel, share] = [Math.floor(within), within % 1];
      return share > 0
        ? [
            [pixel, 1 - share],
            [pixel + 1, share],
          ]
        : [[pixel, 1]];
    }),
  );
  const combine = (term: (value: number, weight: number) => number): NdArray =>
    build(resizedShape(images, size), (index) => {
      const [batch, first] = images.rank === 4 ? [index[0], 1] : [0, 0];
      let sum = 0;
      for (const [y, down] of rows[index[first]]) {
        for (const [x, across] of columns[index[first + 1]]) {
          sum += term(
            images.values[((batch * height + y) * width + x) * channels + index[first + 2]],
            down * across,
          );
        }
      }
      return sum;
    });
  return combine((value, weight) => value * weight).withScale(combine((value) => Math.abs(value)));
}

function nearest(...args: Args): NdArray {
  const [images, size, alignCorners, halfPixelCenters] = args;
  const [rows, columns] = positionsOf(...args).map((positions) =>
    positions.map(alignCorners || halfPixelCenters ? Math.round : Math.floor),
  );
  const axis = images.rank - 3;
  return images.rearrange(resizedShape(images, size), (index) =>
    index.toSpliced(axis, 2, rows[index[axis]], columns[index[axis + 1]]),
  );
}

const refuses = {
  'a matrix': [filled([2, 2]), [2, 2]],
  'one length': [filled([2, 2, 1]), [2]],
  'a negative size': [filled([2, 2, 1]), [-2, -2]],
  'a fractional size': [filled([2, 2, 1]), [2, 2.5]],
  'a size that no tensor can have': [filled([2, 2, 1]), [2 ** 20, 2 ** 20]],
  'an image without pixels': [filled([0, 2, 1]), [2, 2]],
  'both ways to align': [filled([2, 2, 1]), [3, 3], true, true],
};

/** The product of the two widths is past int32. */
const longLine: Args = [build([1, 50_000, 1], (_, i) => i % 101), [1, 46_341], false, true];

export const resizeSpecs: Spec[] = [
  spec('image.resizeBilinear', {
    dtypes: ['float32', 'int32'],
    args: drawResize,
    reference: bilinear,
    accuracy: ulpOf(6, 'the four pixels'),
    edges: 'none',
    examples: [longLine, [array([[[1], [NaN], [3]]]), [2, 5], true, false]],
    gradientKernels: true,
    refuses,
    effort: 2,
  }),
  spec('image.resizeNearestNeighbor', {
    dtypes: ALL_DTYPES,
    args: drawResize,
    reference: nearest,
    accuracy: exact,
    examples: [longLine],
    gradientKernels: true,
    refuses,
  }),
];
