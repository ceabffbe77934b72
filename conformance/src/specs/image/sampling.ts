// The ops that read images at computed positions.
import { array, build, exact, filled, NdArray, sizeOf, spec, ulpOf } from '../../authoring';
import type { Draw, Spec } from '../../authoring';

const EPSILON = 2 ** -23;
const UNITS = 8;
const accuracy = ulpOf(UNITS, 'the pixels, and the rounding of their positions');

/** One channel of one image at whole positions, also beyond its edges. */
type Plane = (y: number, x: number) => number;

interface Source {
  readonly batch: number;
  readonly y: number;
  readonly x: number;
  /** How far float32 arithmetic may move the position. */
  readonly slack: number;
}

/** A result may differ by about what a nudge of `slack` changes in it: a little on a slope, a lot at a step. */
function sample(
  image: NdArray,
  shape: number[],
  fillOf: (channel: number) => number,
  sourceOf: (n: number, row: number, column: number) => Source,
  read: (plane: Plane, y: number, x: number) => number,
): NdArray {
  const [, height, width, channels] = image.shape;
  const [values, scales] = [0, 0].map(() => new Float64Array(sizeOf(shape) * channels));
  let [batch, channel, largest] = [0, 0, 0];
  const plane: Plane = (y, x) => {
    const inside = y >= 0 && y < height && x >= 0 && x < width;
    const value = inside
      ? image.values[((batch * height + y) * width + x) * channels + channel]
      : fillOf(channel);
    largest = Math.max(largest, Math.abs(value));
    return value;
  };
  build(shape, ([n, row, column], pixel) => {
    const { y, x, slack, ...source } = sourceOf(n, row, column);
    for ([batch, channel] = [source.batch, 0]; channel < channels; channel++) {
      largest = 0;
      const value = (values[pixel * channels + channel] = read(plane, y, x));
      let change = 0;
      for (let corner = 0; corner < 4 && slack > 0; corner++) {
        const nudged = read(plane, y + (corner & 1 ? slack : -slack), x + (corner & 2 ? slack : -slack));
        change = Math.max(change, Math.abs(nudged - value));
      }
      scales[pixel * channels + channel] = largest + (2 * change) / (UNITS * EPSILON);
    }
    return 0;
  });
  const [result, scale] = [values, scales].map(
    (numbers) => new NdArray([...shape, channels], 'float32', numbers),
  );
  return result.withScale(scale);
}

const roundAway = (position: number): number => Math.sign(position) * Math.round(Math.abs(position));

function interpolate(method: string, plane: Plane, y: number, x: number): number {
  if (method === 'nearest') return plane(roundAway(y), roundAway(x));
  const [top, left] = [Math.floor(y), Math.floor(x)];
  const mix = (a: number, b: number, share: number): number => (share > 0 ? a * (1 - share) + b * share : a);
  const row = (at: number): number => mix(plane(at, left), plane(at, left + 1), x - left);
  return mix(row(top), row(top + 1), y - top);
}

/** With such numbers positions are exact, so ties and edges must come out as in the reference. */
const areEighths = ({ values }: NdArray): boolean => values.every((value) => Number.isInteger(8 * value));

/** Numbers within `reach` of `centres`. */
function drawNear(draw: Draw, rows: number, centres: number[], reach: number[]): NdArray {
  const inEighths = !draw.forGradient && draw.bool(0.4);
  return draw
    .tensor([rows, centres.length], { dtype: 'float32', range: [-1, 1], edges: 'none' })
    .map((offset, i) => {
      const value = centres[i % centres.length] + offset * reach[i % centres.length];
      return inEighths ? Math.round(8 * value) / 8 : Math.fround(value);
    });
}

function drawImages(draw: Draw, minBatch = 0): NdArray {
  const budget = draw.budget / 2;
  return draw.tensor(draw.sizes(4, { min: [minBatch, 1, 1, 0], max: [3, 200, 200, 40], budget }));
}

const crop = spec('image.cropAndResize', {
  dtypes: ['float32', 'int32'],
  args: (draw) => {
    const image = drawImages(draw, 1);
    const budget = draw.budget / (2 * image.shape[3] + 1);
    const [count, ...size] = draw.sizes(3, { min: [0, 1, 1], max: [40, 100, 100], budget });
    const boxes = drawNear(draw, count, [0.25, 0.25, 0.75, 0.75], new Array(4).fill(draw.pick(0.25, 0.75)));
    const method = draw.pick(undefined, 'bilinear', 'nearest');
    return [
      image,
      boxes,
      draw.indices([count], image.shape[0]),
      size,
      method,
      draw.optional(draw.float(-2, 2)),
    ];
  },
  reference: (image, boxes, boxInd, size, method = 'bilinear', outside = 0) => {
    const [, height, width] = image.shape;
    const isExact =
      areEighths(boxes) && size.every((count) => count < 2 || Number.isInteger(Math.log2(count - 1)));
    const position = (box: number, axis: number, i: number): number => {
      const share = size[axis] > 1 ? i / (size[axis] - 1) : 0.5;
      const [from, to] = [boxes.values[4 * box + axis], boxes.values[4 * box + axis + 2]];
      return (from * (1 - share) + to * share) * (image.shape[axis + 1] - 1);
    };
    const slack = isExact ? 0 : 4 * EPSILON * Math.max(height, width);
    // An image that is one pixel high or wide is hit exactly along that axis.
    const isOff = (at: number, length: number): boolean => length > 1 && (at < 0 || at > length - 1);
    return sample(
      image,
      [boxInd.size, ...size],
      () => outside,
      (box, row, column) => ({
        batch: boxInd.values[box],
        y: position(box, 0, row),
        x: position(box, 1, column),
        slack,
      }),
      (plane, y, x) =>
        isOff(y, height) || isOff(x, width)
          ? plane(-1, -1)
          : interpolate(method, plane, height > 1 ? y : 0, width > 1 ? x : 0),
    );
  },
  accuracy,
  edges: 'none',
  refuses: {
    'a box in an image that is not there': [
      filled([1, 2, 2, 1]),
      filled([1, 4]),
      array([1], 'int32'),
      [2, 2],
    ],
    'boxes of three numbers': [filled([1, 2, 2, 1]), filled([1, 3]), array([0], 'int32'), [2, 2]],
    'more boxes than indices': [filled([1, 2, 2, 1]), filled([2, 4]), array([0], 'int32'), [2, 2]],
    'an empty crop': [filled([1, 2, 2, 1]), filled([1, 4]), array([0], 'int32'), [0, 2]],
    'an unknown method': [filled([1, 2, 2, 1]), filled([1, 4]), array([0], 'int32'), [2, 2], 'cubic'],
  },
  unseen: { 'a box in an image that is not there': filled([1, 2, 2, 1], 'float32', 0) },
  effort: 2,
});

const rotate = spec('image.rotateWithOffset', {
  args: (draw) => [
    drawImages(draw),
    draw.float(-7, 7),
    draw.pick(
      undefined,
      draw.float(-2, 2),
      draw.list(3, () => draw.int(0, 9)),
    ),
    draw.pick(undefined, draw.float(0, 1), [draw.float(0, 1), draw.float(0, 1)]),
  ],
  reference: (image, radians, fill = 0, center = 0.5) => {
    const [count, height, width] = image.shape;
    const [centerX, centerY] = [width, height].map(
      (length, i) => length * (typeof center === 'number' ? center : center[i]),
    );
    const [cos, sin] = [Math.cos(radians), Math.sin(radians)];
    return sample(
      image,
      [count, height, width],
      (channel) => (typeof fill === 'number' ? fill : (fill[channel] ?? 255)),
      (batch, row, column) => ({
        batch,
        y: centerY + (column - centerX) * sin + (row - centerY) * cos,
        x: centerX + (column - centerX) * cos - (row - centerY) * sin,
        slack: 4 * EPSILON * (height + width),
      }),
      (plane, y, x) => plane(Math.round(y), Math.round(x)),
    );
  },
  accuracy,
  edges: 'none',
  refuses: {
    'a single image': [filled([2, 2, 1]), 1],
    'an angle that is NaN': [filled([1, 2, 2, 1]), NaN],
    'a colour of two numbers': [filled([1, 2, 2, 3]), 1, [0, 0]],
  },
  refusesDtypes: ['int32', 'complex64', 'string'],
});

/** Where a position beyond a line of `length` pixels is read. */
function fold(mode: string, position: number, length: number): number {
  if (mode === 'constant') return position;
  const last = length - 1;
  let at = position;
  if (mode === 'reflect') while (at < -0.5 || at > last + 0.5) at = at < 0 ? -1 - at : 2 * last + 1 - at;
  // TensorFlow's rule, which for far positions is not quite periodic.
  if (mode === 'wrap' && last > 0 && (at < 0 || at > last))
    at -= length * (Math.trunc(at / last) - (at < 0 ? 1 : 0));
  return Math.min(Math.max(at, 0), last);
}

const transform = spec('image.transform', {
  args: (draw) => {
    const image = drawImages(draw);
    const [count, height, width] = image.shape;
    const size = draw.bool() ? [draw.int(0, height + 2), draw.int(1, width + 2)] : undefined;
    const tilt = draw.bool() ? 0 : 0.4 / (height + width + 4);
    const reach = [1, 1, width, 1, 1, height, tilt, tilt];
    return [
      image,
      drawNear(draw, draw.pick(1, count), [0.5, 0, 0, 0, 0.5, 0, 0, 0], reach),
      draw.pick(undefined, 'nearest', 'bilinear', 'bilinear'),
      draw.pick(undefined, 'constant', 'reflect', 'wrap', 'nearest'),
      draw.optional(draw.float(-2, 2)),
      size,
    ];
  },
  reference: (image, transforms, method = 'nearest', mode = 'constant', fill = 0, size) => {
    const [count, height, width] = image.shape;
    const isExact = areEighths(transforms);
    const sourceOf = (batch: number, row: number, column: number): Source => {
      const m = transforms.values.subarray(transforms.shape[0] > 1 ? 8 * batch : 0);
      const depth = m[6] * column + m[7] * row + 1;
      const [x, y] = [0, 3].map((i) => (m[i] * column + m[i + 1] * row + m[i + 2]) / depth);
      const slack = isExact && depth === 1 ? 0 : 24 * EPSILON * (row + column + height + width);
      return depth === 0 ? { batch, y: NaN, x: NaN, slack: 0 } : { batch, y, x, slack };
    };
    return sample(
      image,
      [count, ...(size ?? [height, width])],
      () => fill,
      sourceOf,
      (plane, y, x) => interpolate(method, plane, fold(mode, y, height), fold(mode, x, width)),
    );
  },
  accuracy,
  edges: 'none',
  examples: [[filled([1, 2, 2, 1]), array([[1, 0, 0, 0, 1, 0, -1, 0]]), 'bilinear', 'nearest', 5, undefined]],
  refuses: {
    'a transform of nine numbers': [filled([1, 2, 2, 1]), filled([1, 9])],
    'two transforms for three images': [filled([3, 2, 2, 1]), filled([2, 8])],
    'an unknown fill mode': [filled([1, 2, 2, 1]), filled([1, 8]), 'nearest', 'mirror'],
  },
  refusesDtypes: ['int32', 'complex64', 'string'],
  effort: 2,
});

const flip = spec('image.flipLeftRight', {
  dtypes: ['float32', 'complex64'],
  args: (draw) => [draw.tensor(draw.shape({ rank: 4 }))],
  reference: (image) => image.rearrange(image.shape, (index) => index.with(2, image.shape[2] - 1 - index[2])),
  accuracy: exact,
  refuses: { 'a single image': [filled([2, 2, 1])] },
  refusesDtypes: ['int32', 'string'],
  effort: 0.5,
});

export const samplingSpecs: Spec[] = [crop, rotate, transform, flip];
