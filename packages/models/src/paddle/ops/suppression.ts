// Non-maximum suppression for each class. Its result's size depends on values, so the host works it out.
import { attr, type Tensor, tensor } from '@isotensor/core';
import type { AttrValues } from '@isotensor/core/backend';
import { type PaddleRow, rows } from '../row';
import { flag } from './fragments';

interface Detection {
  readonly label: number;
  readonly score: number;
  /** Counts through the boxes of the whole batch. */
  readonly index: number;
  readonly box: Float32Array;
}

/** Thins out the candidates of one class, which come best first. */
type Suppress = (candidates: Detection[], overlap: (a: Detection, b: Detection) => number) => Detection[];

const shared = {
  background_label: attr.int().default(0),
  score_threshold: attr.float(),
  nms_top_k: attr.int().default(-1),
  keep_top_k: attr.int().default(-1),
  normalized: flag(true),
};

interface Detector extends AttrValues<typeof shared> {
  readonly BBoxes: Tensor;
  readonly Scores: Tensor;
  readonly RoisNum?: readonly number[];
}

/** Where an image's scores and boxes lie in the flat arrays. */
interface Region {
  readonly count: number;
  readonly classes: number;
  readonly scoreAt: (label: number, i: number) => number;
  readonly boxAt: (label: number, i: number) => number;
}

/** Classes share `[batch, count, 4]` boxes, or each has its own in `[proposals, classes, 4]`. */
function regionsOf({ BBoxes, Scores, RoisNum }: Detector): Region[] {
  const [boxes, scores]: number[][] = [BBoxes.shape, Scores.shape];
  if (scores.length === 3 && `${boxes}` === `${[scores[0], scores[2], 4]}`) {
    const [length, classes, count] = scores;
    return Array.from({ length }, (_, image) => ({
      count,
      classes,
      scoreAt: (label, i) => (image * classes + label) * count + i,
      boxAt: (_label, i) => image * count + i,
    }));
  }
  const total = RoisNum?.reduce((sum, count) => (count < 0 ? NaN : sum + count), 0);
  if (!RoisNum || `${scores}` !== `${[total, scores[1]]}` || `${boxes}` !== `${[...scores, 4]}`) {
    throw new Error(`BBoxes [${boxes}] and Scores [${scores}] do not fit each other, or RoisNum`);
  }
  let end = 0;
  return RoisNum.map((count) => {
    const [start, classes] = [(end += count) - count, scores[1]];
    const at = (label: number, i: number): number => (start + i) * classes + label;
    return { count, classes, scoreAt: at, boxAt: at };
  });
}

/** @param border 1 for boxes in pixels, which include their last row and column. */
function overlapOf(a: Float32Array, b: Float32Array, border: number): number {
  const area = (width: number, height: number): number =>
    width < 0 || height < 0 ? 0 : (width + border) * (height + border);
  const both = area(Math.min(a[2], b[2]) - Math.max(a[0], b[0]), Math.min(a[3], b[3]) - Math.max(a[1], b[1]));
  return both && both / (area(a[2] - a[0], a[3] - a[1]) + area(b[2] - b[0], b[3] - b[1]) - both);
}

function best(detections: Detection[], count: number): Detection[] {
  return detections.sort((a, b) => b.score - a.score).slice(0, count < 0 ? undefined : count);
}

/** The best detections of each image, best first. */
function detect(detector: Detector, suppress: Suppress): Detection[][] {
  const regions = regionsOf(detector);
  const [boxes, scores] = [detector.BBoxes, detector.Scores].map((x) => x.dataSync() as Float32Array);
  const overlap = (a: Detection, b: Detection): number =>
    overlapOf(a.box, b.box, detector.normalized ? 0 : 1);
  return regions.map(({ count, classes, scoreAt, boxAt }) => {
    const survivors: Detection[][] = [];
    for (let label = 0; label < classes && count > 0; label++) {
      const candidates: Detection[] = [];
      for (let i = 0; i < count && label !== detector.background_label; i++) {
        const [score, index] = [scores[scoreAt(label, i)], boxAt(label, i)];
        if (score > detector.score_threshold) {
          candidates.push({ label, score, index, box: boxes.subarray(4 * index, 4 * index + 4) });
        }
      }
      survivors.push(suppress(best(candidates, detector.nms_top_k), overlap));
    }
    return best(survivors.flat(), detector.keep_top_k);
  });
}

/** A row of label, score and box for each detection; its index; and how many each image has. */
function asTensors(images: Detection[][]): Tensor[] {
  const all = images.flat();
  const lines = all.flatMap(({ label, score, box }) => [label, score, ...box]);
  const [indices, counts] = [all.map(({ index }) => index), images.map(({ length }) => length)];
  return [
    tensor(lines, [all.length, 6], 'float32'),
    tensor(indices, [all.length, 1], 'int32'),
    tensor(counts, [counts.length], 'int32'),
  ];
}

/** Keeps a box unless it overlaps a kept one too much. `eta` lowers that limit with each box, down to a half. */
function greedy(initialLimit: number, eta: number): Suppress {
  return (candidates, overlap) => {
    const kept: Detection[] = [];
    let limit = initialLimit;
    for (const candidate of candidates) {
      if (kept.some((other) => overlap(candidate, other) > limit)) continue;
      kept.push(candidate);
      if (eta < 1 && limit > 0.5) limit *= eta;
    }
    return kept;
  };
}

/** Matrix NMS lowers a score by the overlap with each better box, as far as that one is not suppressed itself. */
function decaying(threshold: number, penalty: (overlap: number) => number): Suppress {
  return (candidates, overlap) => {
    const ownPenalties: number[] = [];
    const decayed = candidates.map((candidate, i) => {
      let [decay, largest] = [1, 0];
      for (let better = 0; better < i; better++) {
        const share = overlap(candidate, candidates[better]);
        const factor = penalty(share) / ownPenalties[better];
        if (factor < decay) decay = factor;
        largest = Math.max(largest, share);
      }
      ownPenalties.push(penalty(largest));
      return { ...candidate, score: candidate.score * decay };
    });
    return decayed.filter(({ score }) => score > threshold);
  };
}

function multiclassRow(type: string, outputs: string[]): PaddleRow[] {
  return rows(type, {
    inputs: { BBoxes: 'one', Scores: 'one', RoisNum: 'values' },
    outputs,
    attrs: { ...shared, nms_threshold: attr.float().default(0.3), nms_eta: attr.float().default(1) },
    run(args) {
      const images = detect(args, greedy(args.nms_threshold, args.nms_eta));
      const byProposal = args.Scores.rank === 2;
      for (const image of images)
        image.sort((a, b) => a.label - b.label || (byProposal ? a.index - b.index : 0));
      // The first version of the op tells so that it found nothing.
      if (outputs.length === 1 && images.flat().length === 0) return tensor([[-1]]);
      return asTensors(images).slice(0, outputs.length);
    },
  });
}

export const suppressionRows = [
  multiclassRow('multiclass_nms', ['Out']),
  multiclassRow('multiclass_nms2', ['Out', 'Index']),
  multiclassRow('multiclass_nms3', ['Out', 'Index', 'NmsRoisNum']),
  rows('matrix_nms', {
    inputs: { BBoxes: 'one', Scores: 'one' },
    outputs: ['Out', 'Index', 'RoisNum'],
    attrs: {
      ...shared,
      post_threshold: attr.float().default(0),
      use_gaussian: flag(false),
      gaussian_sigma: attr.float().default(2),
    },
    run(args) {
      const penalty = (overlap: number): number =>
        args.use_gaussian ? Math.exp(-args.gaussian_sigma * overlap ** 2) : 1 - overlap;
      return asTensors(detect(args, decaying(args.post_threshold, penalty)));
    },
  }),
].flat();
