// Gradients against finite differences of the float64 reference.
//
// The results are folded into one real loss with random weights. Its slope is compared along a few random
// directions for each input, so a test costs the same few calls of the reference at any size. A complex number
// counts as two real ones, and its gradient is ∂/∂re + i ∂/∂im, which is TensorFlow's conjugate convention.
import * as tf from '@isotensor/core';
import { Random } from '../generate/random';
import { NdArray } from '../reference/nd-array';
import { sameShape } from '../reference/shape';
import { leavesOf, mapLeaves } from '../reference/tree';
import { callOp } from '../spec';
import type { Spec } from '../spec';
import { watchingReads } from './device';
import { Failure } from './failure';
import { format } from './format';
import { fromTensor, tensorsOf, toTensor } from './transfer';
import { Workbench } from './workbench';

export type Order = 1 | 2;

/** Steps at which both the rounding and the truncation of float64 differences are far below the tolerance. */
const STEP = { 1: 1e-6, 2: 5e-5 };
/** Relative to the gradient's Euclidean norm. */
const TOLERANCE = { 1: 2e-4, 2: 1e-3 };
/** For gradients that cancel to nothing: relative to the norm of the loss's terms. */
const NOISE = { 1: 2e-5, 2: 1e-4 };
/** The square in the loss makes the upstream gradient depend on the inputs, so linear ops are tested too. */
const CURVATURE = { 1: 0, 2: 0.25 };
const DIRECTIONS = 2;

const planesOf = (x: NdArray): Float64Array[] => (x.imag ? [x.values, x.imag] : [x.values]);

function like(x: NdArray, element: (plane: number, offset: number) => number): NdArray {
  const [real, imag] = planesOf(x).map((values, plane) => values.map((_, i) => element(plane, i)));
  return new NdArray(x.shape, imag ? 'complex64' : 'float32', real, imag);
}

function inner(a: NdArray, b: NdArray): number {
  const others = planesOf(b);
  return planesOf(a).reduce((sum, values, p) => values.reduce((s, v, i) => s + v * others[p][i], sum), 0);
}

/** Σ w·y·(1 + curvature·y) over both planes, in tensors. */
function weigh(y: tf.Tensor, weights: NdArray, curvature: number): tf.Tensor {
  const planes = y.dtype === 'complex64' ? [tf.real(y), tf.imag(y)] : [tf.cast(y, 'float32')];
  const terms = planes.map((plane, p) => {
    const bent = curvature ? tf.add(plane, tf.mul(tf.mul(plane, plane), curvature)) : plane;
    return tf.sum(tf.mul(bent, toTensor(weights.planes()[p])));
  });
  return terms.reduce((a, b) => tf.add(a, b));
}

type Move = readonly [x: NdArray, direction: NdArray, distance: number];

class Trial {
  readonly weights = new Map<string, NdArray>();
  /** For the second order: the direction, for each variable, along which the first gradient is taken. */
  readonly along: NdArray[];
  readonly noise: number;

  constructor(
    readonly spec: Spec,
    readonly args: readonly unknown[],
    readonly variables: NdArray[],
    readonly order: Order,
    readonly random: Random,
  ) {
    let squares = 1;
    for (const [path, y] of leavesOf(spec.reference?.(...args), NdArray)) {
      if (y.dtype === 'string') continue;
      this.weights.set(path, this.direction(y));
      const terms = like(y, (p, i) => Math.max(1, Math.abs(planesOf(y)[p][i])) ** order);
      squares += inner(terms, terms);
    }
    this.noise = NOISE[order] * Math.sqrt(squares + variables.reduce((sum, x) => sum + x.size, 0));
    this.along = variables.map((x) => this.direction(x));
  }

  direction(x: NdArray): NdArray {
    return like(x, () => Math.fround(this.random.sign() * this.random.between(0.5, 1.5)));
  }

  referenceLoss(moves: readonly Move[]): number {
    const moved = mapLeaves(this.args, NdArray, (original) =>
      moves.reduce((x, [target, direction, distance]) => {
        if (target !== original) return x;
        const [from, by] = [planesOf(x), planesOf(direction)];
        return like(x, (p, i) => from[p][i] + distance * by[p][i]);
      }, original),
    );
    const results = leavesOf(this.spec.reference?.(...(moved as unknown[])), NdArray);
    let loss = 0;
    for (const [path, weights] of this.weights) {
      const y = results.get(path);
      if (!y || !sameShape(y.shape, weights.shape)) return NaN;
      const planes = planesOf(y);
      loss += inner(
        weights,
        this.order === 1 ? y : like(y, (p, i) => planes[p][i] * (1 + CURVATURE[2] * planes[p][i])),
      );
    }
    return loss;
  }

  /** The central difference along a direction, of the loss or of its slope. */
  estimate(x: NdArray, direction: NdArray, step: number): number {
    const at = (distance: number): number => {
      const move: Move = [x, direction, distance];
      if (this.order === 1) return this.referenceLoss([move]);
      const aside = (by: number): Move[] => this.variables.map((each, i) => [each, this.along[i], by]);
      return (
        (this.referenceLoss([move, ...aside(step)]) - this.referenceLoss([move, ...aside(-step)])) /
        (2 * step)
      );
    };
    return (at(step) - at(-step)) / (2 * step);
  }

  gradients(bench: Workbench): tf.Tensor[] {
    bench.upload(this.args);
    const points = bench.upload(this.variables) as tf.Tensor[];
    const bound = (xs: tf.Tensor[]): unknown[] =>
      mapLeaves(
        this.args,
        NdArray,
        (x) => xs[this.variables.indexOf(x)] ?? bench.upload([x])[0],
      ) as unknown[];
    // The terms of weight zero give each input a path to the loss, even where the op blocks the flow.
    const total = (terms: tf.Tensor[], xs: tf.Tensor[]): tf.Tensor =>
      [
        ...terms,
        ...xs.map((x, i) =>
          weigh(
            x,
            like(this.variables[i], () => 0),
            0,
          ),
        ),
      ].reduce((a, b) => tf.add(a, b));
    const first = tf.grads((...xs) => {
      const results = [...tensorsOf(callOp(this.spec, bound(xs)))];
      const terms = results.flatMap(([path, y]) => {
        const weights = this.weights.get(path);
        return weights ? [weigh(y, weights, CURVATURE[this.order])] : [];
      });
      return total(terms, xs);
    });
    const second = tf.grads((...xs) =>
      total(
        first(xs).map((g, i) => weigh(g, this.along[i], 0)),
        xs,
      ),
    );
    bench.soil(this.variables);
    return (this.order === 1 ? first : second)(points);
  }

  /** False where the reference is not smooth enough here to tell. */
  judge(x: NdArray, gradient: NdArray, name: string): boolean {
    if (gradient.dtype !== x.dtype || !sameShape(gradient.shape, x.shape)) {
      throw new Failure(`${name} is ${gradient.dtype}[${gradient.shape}], expected ${x.dtype}[${x.shape}].`);
    }
    const step = STEP[this.order];
    for (let i = 0; i < DIRECTIONS; i++) {
      const direction = this.direction(x);
      const [found, wanted] = [inner(gradient, direction), this.estimate(x, direction, step)];
      const norm = Math.sqrt(inner(gradient, gradient));
      const allowed = TOLERANCE[this.order] * (Number.isFinite(norm) ? norm : 0) + this.noise;
      if (Math.abs(found - wanted) <= allowed) continue;
      // Across a kink or a jump, the difference depends on the step.
      const steady = (factor: number): boolean =>
        Math.abs(this.estimate(x, direction, factor * step) - wanted) <= allowed / 4;
      if (!steady(2) || !steady(0.37)) return false;
      throw new Failure(`${name} is ${format(gradient)}, but ${this.explain(x, found, wanted)}`);
    }
    return true;
  }

  private explain(x: NdArray, found: number, wanted: number): string {
    if (x.size > 24)
      return `its slope along a random direction is ${found}, and finite differences give ${wanted}.`;
    const partial = (plane: number, offset: number): number =>
      this.estimate(
        x,
        like(x, (p, i) => +(p === plane && i === offset)),
        STEP[this.order],
      );
    return `finite differences give ${format(like(x, (p, i) => Number(partial(p, i).toPrecision(6))))}`;
  }
}

/** Resolves to false where the arguments lie on a kink, so that nothing could be said. */
export async function checkGradients(
  spec: Spec,
  args: readonly unknown[],
  constants: ReadonlySet<NdArray>,
  order: Order,
): Promise<boolean> {
  const names = new Map([...leavesOf(args, NdArray)].map(([path, x]) => [x, `arguments${path}`]));
  const variables = [...names.keys()].filter((x) => (x.dtype === 'float32' || x.imag) && !constants.has(x));
  if (variables.length === 0) return false;
  const trial = new Trial(spec, args, variables, order, new Random(order));
  if (!Number.isFinite(trial.noise)) return false;
  let judged = true;
  await Workbench.use(async (bench) => {
    const tensors = bench.adopt(await watchingReads(() => trial.gradients(bench)));
    const gradients = await Promise.all([...tensors.values()].map(fromTensor));
    variables.forEach((x, i) => {
      const name = `The ${order === 1 ? 'gradient' : 'second-order gradient'} for ${names.get(x)}`;
      judged = trial.judge(x, gradients[i], name) && judged;
    });
  });
  return judged;
}
