// Host kernels: how many boxes are left depends on their values.
import type { Tensor } from '@isotensor/core';
import { fromValues } from '@isotensor/core/backend';
import { NonMaxSuppressionV3, NonMaxSuppressionV4, NonMaxSuppressionV5 } from '@isotensor/core/internal';
import { defineKernel } from '../../kernel';
import { allocate, ints } from '../host/results';

/** Box numbers by falling score. Only the best few are ever taken out, so the rest need no sorting. */
class Heap {
  constructor(
    readonly items: number[],
    private readonly scores: ArrayLike<number>,
  ) {
    for (let i = items.length >> 1; i-- > 0;) this.sink(i);
  }

  removeTop(): void {
    this.items[0] = this.items[this.items.length - 1];
    this.items.pop();
    this.sink(0);
  }

  /** Restores the order after the score at `place` has changed. */
  sink(place: number): void {
    const { items } = this;
    for (let child; (child = 2 * place + 1) < items.length; place = child) {
      if (child + 1 < items.length && this.precedes(items[child + 1], items[child])) child++;
      if (this.precedes(items[place], items[child])) return;
      [items[place], items[child]] = [items[child], items[place]];
    }
  }

  private precedes(a: number, b: number): boolean {
    return this.scores[a] > this.scores[b] || (this.scores[a] === this.scores[b] && a < b);
  }
}

/** The length that two boxes share along one axis. `a` and `b` are the offsets of an edge; either may come first. */
function shared(edges: ArrayLike<number>, a: number, b: number): number {
  const end = Math.min(Math.max(edges[a], edges[a + 2]), Math.max(edges[b], edges[b + 2]));
  const start = Math.max(Math.min(edges[a], edges[a + 2]), Math.min(edges[b], edges[b + 2]));
  return Math.max(end - start, 0);
}

function sharedArea(edges: ArrayLike<number>, a: number, b: number): number {
  return shared(edges, 4 * a, 4 * b) * shared(edges, 4 * a + 1, 4 * b + 1);
}

function intersectionOverUnion(edges: ArrayLike<number>, a: number, b: number): number {
  const both = sharedArea(edges, a, b);
  return (both > 0 && both / (sharedArea(edges, a, a) + sharedArea(edges, b, b) - both)) || 0;
}

interface Limits {
  readonly maxOutputSize: number;
  readonly iouThreshold: number;
  readonly scoreThreshold: number;
  readonly softNmsSigma?: number;
}

/** The chosen boxes, and the scores of all as they stand in the end. */
function suppress(inputs: { boxes: Tensor; scores: Tensor }, limits: Limits): [number[], ArrayLike<number>] {
  const { maxOutputSize, softNmsSigma = 0 } = limits;
  // Scores and overlaps are float32, so a threshold of 0.1 must equal a score of 0.1.
  const [mostOverlap, leastScore] = [limits.iouThreshold, limits.scoreThreshold].map(Math.fround);
  const edges = inputs.boxes.dataSync();
  const scores = Float64Array.from(inputs.scores.dataSync());
  const candidates: number[] = [];
  for (let box = 0; box < scores.length; box++) if (scores[box] > leastScore) candidates.push(box);
  const heap = new Heap(candidates, scores);
  const chosen: number[] = [];
  // A box meets the chosen ones only when it is on top. This is how many of them it has met.
  const met = new Int32Array(scores.length);
  while (chosen.length < maxOutputSize && candidates.length > 0) {
    const [box] = candidates;
    const before = scores[box];
    while (met[box] < chosen.length && scores[box] > leastScore) {
      const overlap = intersectionOverUnion(edges, box, chosen[met[box]++]);
      if (softNmsSigma > 0) scores[box] *= Math.exp(-(overlap ** 2) / (2 * softNmsSigma));
      else if (Math.fround(overlap) > mostOverlap) scores[box] = -Infinity;
    }
    if (scores[box] === before) chosen.push(box);
    if (scores[box] !== before && scores[box] > leastScore) heap.sink(0);
    else heap.removeTop();
  }
  return [chosen, scores];
}

defineKernel(NonMaxSuppressionV3, (inputs, attrs) => ints(suppress(inputs, attrs)[0]));

defineKernel(NonMaxSuppressionV4, (inputs, attrs) => {
  const [chosen] = suppress(inputs, attrs);
  const indices = allocate(Int32Array, attrs.padToMaxOutputSize ? attrs.maxOutputSize : chosen.length);
  indices.set(chosen);
  return [ints(indices), ints([chosen.length], [])];
});

defineKernel(NonMaxSuppressionV5, (inputs, attrs) => {
  const [chosen, scores] = suppress(inputs, attrs);
  return [
    ints(chosen),
    fromValues(
      Float32Array.from(chosen, (box) => scores[box]),
      [chosen.length],
      'float32',
    ),
  ];
});
