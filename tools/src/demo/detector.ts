// Finds objects in a photo, on the active backend. The playground runs this in browsers.
import * as tf from '@isotensor/core';
import { loadModel } from '@isotensor/models';
import { median } from '../bench/statistics';
import { COCO_CLASSES } from './coco-classes';
import type { Picture } from '@isotensor/cli/internal';
import { area, sharedArea, type Box } from './box';

const INPUT = 'tower_0/images';
const OUTPUT = 'tower_0/detections';
const INPUT_SIZE = 512;
const MIN_SCORE = 0.3;
/** Two boxes of one class show the same object when they share more than this part of their union. */
const MAX_OVERLAP = 0.5;
/** The runs after the first go on until there are so many, or they have taken so long. */
const STEADY = { runs: 9, milliseconds: 1000 };

export interface Detection {
  classId: number;
  name: string;
  score: number;
  /** In the photo's pixels. */
  box: Box;
}

export interface Findings {
  /** The best comes first. */
  detections: Detection[];
  /** The scores of all the model's candidates, the weak ones too. */
  scores: number[];
  /** `steadyRun` is the median of the runs after the first. */
  milliseconds: { load: number; firstRun: number; steadyRun: number };
}

export type Stage = keyof Findings['milliseconds'];

/** RGB from 0 to 255, stretched to the model's square. */
function toInput({ width, height, data }: Picture): tf.Tensor {
  const rgb = new Float32Array(width * height * 3);
  for (let pixel = 0; pixel < width * height; pixel++) {
    for (let channel = 0; channel < 3; channel++) rgb[3 * pixel + channel] = data[4 * pixel + channel];
  }
  return tf.tidy(() => {
    // Bilinear sampling alone would skip most pixels of a large photo, and turn its textures into noise.
    const shrink = (length: number): number => Math.max(1, Math.floor(length / INPUT_SIZE));
    const block: [number, number] = [shrink(height), shrink(width)];
    const averaged = tf.avgPool(tf.tensor4d(rgb, [1, height, width, 3]), block, block, 'valid');
    const [alignCorners, halfPixelCenters] = [false, true];
    return tf.image.resizeBilinear(averaged, [INPUT_SIZE, INPUT_SIZE], alignCorners, halfPixelCenters);
  });
}

function isSameObject(a: Detection, b: Detection): boolean {
  const shared = sharedArea(a.box, b.box);
  return a.classId === b.classId && shared > MAX_OVERLAP * (area(a.box) + area(b.box) - shared);
}

function toDetections(rows: number[][], { width, height }: Picture): Detection[] {
  const scale = (position: number, length: number): number =>
    Math.round(Math.min(1, Math.max(0, position / INPUT_SIZE)) * length);
  return rows
    .map(([x1, y1, x2, y2, score, classId]) => ({
      classId,
      name: COCO_CLASSES[classId],
      score,
      box: {
        left: scale(x1, width),
        top: scale(y1, height),
        right: scale(x2, width),
        bottom: scale(y2, height),
      },
    }))
    .filter(({ score }) => score >= MIN_SCORE)
    .sort((a, b) => b.score - a.score)
    .reduce<Detection[]>(
      (kept, next) => (kept.some((better) => isSameObject(better, next)) ? kept : [...kept, next]),
      [],
    );
}

async function timed<T>(action: () => Promise<T>): Promise<[T, number]> {
  const start = performance.now();
  return [await action(), performance.now() - start];
}

/** Loads CenterNet from a path or a URL, and runs it several times, since the first run also compiles it. */
export async function detect(
  modelFile: string,
  photo: Picture,
  onStage: (stage: Stage) => void = () => {},
): Promise<Findings> {
  onStage('load');
  const [model, load] = await timed(() => loadModel(modelFile));
  const input = toInput(photo);
  const run = async (): Promise<number[][]> => {
    const { [OUTPUT]: output } = await model.run({ [INPUT]: input }, [OUTPUT]);
    const [rows] = (await output.array()) as number[][][];
    output.dispose();
    return rows;
  };
  try {
    onStage('firstRun');
    const [, firstRun] = await timed(run);
    onStage('steadyRun');
    const steady: [rows: number[][], time: number][] = [];
    const end = performance.now() + STEADY.milliseconds;
    do steady.push(await timed(run));
    while (steady.length < STEADY.runs && performance.now() < end);
    const [rows] = steady[steady.length - 1];
    return {
      detections: toDetections(rows, photo),
      scores: rows.map(([, , , , score]) => score),
      milliseconds: { load, firstRun, steadyRun: median(steady.map(([, time]) => time)) },
    };
  } finally {
    input.dispose();
    model.dispose();
  }
}
