import { ALL_DTYPES, array, build, buildSums, dotProduct, exact, filled, spec } from '../../authoring';
import type { Draw, NdArray, Spec } from '../../authoring';

const WEIGHTS = [2989, 5870, 1140];

function drawPixels(draw: Draw, channels: number): NdArray {
  return draw.tensor([...draw.shape({ minRank: 1, maxRank: 7, budget: draw.budget / 3 }), channels]);
}

function grayOf(rgb: NdArray): NdArray {
  const shape = rgb.shape.with(-1, 1);
  const terms = (pixel: number): number[] => WEIGHTS.map((weight, i) => weight * rgb.values[3 * pixel + i]);
  if (rgb.dtype === 'int32')
    return build(shape, (_, pixel) => Math.floor(terms(pixel).reduce((a, b) => a + b) / 10000), 'int32');
  let pixel = 0;
  return buildSums(shape, (_, add) => terms(pixel++).forEach((term) => add(term / 10000)));
}

/** The variance between the pixels up to each grey level and those above it, less a constant factor. */
function separations(gray: NdArray): number[] {
  const counts = new Array<number>(256).fill(0);
  for (const value of gray.values) counts[Math.round(value)]++;
  const mass = counts.reduce((sum, count, level) => sum + count * level, 0);
  let [dark, darkMass] = [0, 0];
  return counts.map((count, level) => {
    [dark, darkMass] = [dark + count, darkMass + count * level];
    return (dark * mass - gray.size * darkMass) ** 2 / (dark * (gray.size - dark)) || 0;
  });
}

/** Whether the result is the image parted at `level`. A pixel within rounding of it may fall on either side. */
function isPartedAt(result: NdArray, gray: NdArray, level: number, inverted = false, slack = 0): boolean {
  return gray.values.every(
    (value, i) =>
      result.values[i] === (value > level !== inverted ? 255 : 0) || Math.abs(value - level) < slack,
  );
}

export const colourSpecs: Spec[] = [
  spec('image.grayscaleToRGB', {
    dtypes: ALL_DTYPES,
    args: (draw) => [drawPixels(draw, 1)],
    reference: (gray) => gray.broadcastTo(gray.shape.with(-1, 3)),
    accuracy: exact,
    refuses: { 'two channels': [filled([2, 2])], 'a vector': [filled([1])] },
    effort: 0.5,
  }),
  spec('image.rgbToGrayscale', {
    dtypes: ['float32', 'int32'],
    args: (draw) => [drawPixels(draw, 3)],
    reference: grayOf,
    accuracy: dotProduct(1),
    refuses: { 'four channels': [filled([2, 4])], 'a vector': [filled([3])] },
    effort: 0.5,
  }),
  spec('image.threshold', {
    dtypes: ['float32', 'int32'],
    args: (draw) => {
      const method = draw.pick(undefined, 'binary', 'otsu', 'otsu');
      const channels = method === 'otsu' ? 1 : draw.pick(1, 3);
      const image = draw.tensor([...draw.sizes(2, { budget: draw.budget / 3 }), channels], {
        range: [0, 255],
      });
      // Whole grey levels leave no doubt about the histogram.
      return [
        method === 'otsu' ? image.map(Math.round) : image,
        method,
        draw.optional(draw.bool()),
        draw.optional(draw.float(0, 1)),
      ];
    },
    verify: ([result], image, method, inverted, share = 0.5) => {
      const isColour = image.shape[2] === 3;
      const gray = isColour ? grayOf(image.map(Number, 'float32')) : image;
      if (result.dtype !== 'int32' || `${result.shape}` !== `${gray.shape}`)
        return `expected int32[${gray.shape}]`;
      const scores = method === 'otsu' ? separations(gray) : [];
      const best = Math.max(...scores);
      const levels =
        method === 'otsu'
          ? [...scores.keys()].filter((i) => scores[i] >= best * (1 - 1e-3))
          : [Math.fround(255 * share)];
      const fits = levels.some((level) => isPartedAt(result, gray, level, inverted, isColour ? 1e-4 : 0));
      return fits ? undefined : `the image is not parted at ${levels[0]}`;
    },
    accuracy: exact,
    gradient: false,
    examples: [[array([[[10], [20], [30], [90], [100]]]), 'otsu', false, undefined]],
    refuses: {
      'two channels': [filled([2, 2, 2])],
      'a batch': [filled([1, 2, 2, 1])],
      'an unknown method': [filled([2, 2, 1]), 'triangle'],
    },
  }),
];
