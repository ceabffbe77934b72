import { array, exact, filled, NdArray, spec, ulp } from '../../authoring';
import type { Draw, Spec } from '../../authoring';

type Args = [boxes: NdArray, scores: NdArray, most: number, iouThreshold?: number, scoreThreshold?: number];

/** Corners on a small grid, in any order, so that boxes coincide, touch, have no area and meet the threshold exactly. */
function drawArgs(draw: Draw): Args {
  const count = draw.size({ max: 2000, budget: draw.budget / 4 });
  const boxes = draw.tensor([count, 4], { range: [0, draw.pick(3, 6, 30)], edges: 'none' }).map(Math.round);
  const most = draw.int(0, Math.min(count + 2, 60));
  return [
    boxes,
    draw.tensor([count]),
    most,
    draw.optional(draw.int(0, 8) / 8),
    draw.optional(draw.int(-2, 2) / 2),
  ];
}

function overlap({ values }: NdArray, a: number, b: number): number {
  const span = (box: number, axis: number): number[] =>
    [values[4 * box + axis], values[4 * box + axis + 2]].sort((p, q) => p - q);
  let [areaA, areaB, both] = [1, 1, 1];
  for (const axis of [0, 1]) {
    const [[fromA, toA], [fromB, toB]] = [span(a, axis), span(b, axis)];
    areaA *= toA - fromA;
    areaB *= toB - fromB;
    both *= Math.max(0, Math.min(toA, toB) - Math.max(fromA, fromB));
  }
  return both && both / (areaA + areaB - both);
}

/** Takes the best box, lowers or drops all the others, and begins again. */
function choose(
  [boxes, scores, most, iouThreshold = 0.5, least = -Infinity]: Args,
  sigma = 0,
): { box: number; score: number }[] {
  let left = Array.from(scores.values, (score, box) => ({ box, score })).filter(({ score }) => score > least);
  const chosen = [];
  while (chosen.length < most && left.length > 0) {
    const best = left.reduce((a, b) => (b.score > a.score ? b : a));
    chosen.push(best);
    left = left.flatMap(({ box, score }) => {
      const iou = overlap(boxes, box, best.box);
      const lowered = sigma > 0 ? score * Math.exp(-(iou ** 2) / (2 * sigma)) : score;
      return box !== best.box && lowered > least && (sigma > 0 || iou <= iouThreshold)
        ? [{ box, score: lowered }]
        : [];
    });
  }
  return chosen;
}

const indicesOf = (chosen: { box: number }[], length = chosen.length): NdArray =>
  new NdArray(
    [length],
    'int32',
    Array.from({ length }, (_, i) => chosen[i]?.box ?? 0),
  );

const common = {
  gradient: false,
  edges: 'nonFinite',
  refuses: {
    'more scores than boxes': [filled([1, 4]), filled([2]), 1],
    'boxes of five numbers': [filled([1, 5]), filled([1]), 1],
    'a negative count': [filled([1, 4]), filled([1]), -1],
    'an overlap above 1': [filled([1, 4]), filled([1]), 1, 1.5],
  },
  refusesDtypes: ['int32', 'complex64', 'string'],
} as const;

export const suppressionSpecs: Spec[] = ['', 'Async'].flatMap((suffix) => {
  const effort = suffix ? 0.3 : 1;
  return [
    spec(`image.nonMaxSuppression${suffix}`, {
      ...common,
      args: drawArgs,
      reference: (...args) => indicesOf(choose(args)),
      accuracy: exact,
      effort,
    }),
    spec(`image.nonMaxSuppressionPadded${suffix}`, {
      ...common,
      args: (draw) => {
        const [boxes, scores, most, iou, least] = drawArgs(draw);
        return [boxes, scores, most, iou, least, draw.optional(draw.bool())];
      },
      reference: (boxes, scores, most, iou, least, padded) => {
        const chosen = choose([boxes, scores, most, iou, least]);
        return {
          selectedIndices: indicesOf(chosen, padded ? most : undefined),
          validOutputs: array(chosen.length, 'int32'),
        };
      },
      accuracy: exact,
      refuses: {
        ...common.refuses,
        'padding that no tensor can hold': [filled([1, 4]), filled([1]), 2 ** 40, 0.5, 0, true],
      },
      effort,
    }),
    spec(`image.nonMaxSuppressionWithScore${suffix}`, {
      ...common,
      args: (draw): [...Args, sigma?: number] => {
        const [boxes, scores, most, iou, least] = drawArgs(draw);
        if (draw.bool(0.3)) return [boxes, scores, most, iou, least, draw.pick(0, undefined)];
        // Positive scores that differ: decay would raise negative ones, and rounding would decide between equal ones.
        const distinct = scores.map((_, i) => Math.fround(1.5 + Math.sin(i + most)));
        return [boxes, distinct, most, iou, least, draw.float(0.3, 1)];
      },
      reference: (boxes, scores, most, iou, least, sigma) => {
        const chosen = choose([boxes, scores, most, iou, least], sigma);
        return {
          selectedIndices: indicesOf(chosen),
          selectedScores: new NdArray(
            [chosen.length],
            'float32',
            chosen.map(({ score }) => score),
          ),
        };
      },
      accuracy: ulp(64),
      effort,
    }),
  ];
});
