// Loops over the elements of a window, and over the windows that hold an element, for any number of axes.
// Nothing here depends on the channel, so that the CPU can run neighbouring channels as one vector.
import type { SlidingAxis } from '@isotensor/core/internal';
import { type Float, float, inRange, type Int, int, local, loop, when } from '../../language';
import { type Param, param } from '../../portable';

/** A `SlidingAxis` inside a kernel. */
export type Axis = Record<keyof SlidingAxis, Int> & { readonly dilated: boolean };

const FIELDS = ['input', 'output', 'taps', 'stride', 'dilation', 'padding'] as const;

const axisParam: Param<SlidingAxis, Axis> = {
  pass(launch, axis) {
    launch.constant(axis.dilation > 1);
    for (const field of FIELDS) launch.number(axis[field]);
  },
  receive(signature, { dilation }) {
    const axis = Object.fromEntries(FIELDS.map((field) => [field, signature.int()])) as unknown as Axis;
    return dilation > 1 ? { ...axis, dilated: true } : { ...axis, dilated: false, dilation: int(1) };
  },
};

export const axesParam = param.list(axisParam);

/** Visits positions along one axis, each with the tap that links it to where the walk began. */
type Route = (visit: (to: Int, tap: Int) => void) => void;

/** Plans a route apart from taking it, so that its bounds are worked out outside of all loops. */
export type Walk = (axis: Axis, from: Int) => Route;

/** Where a tap of a window lies in the input. Outside of it is padding. */
export function reach({ stride, dilation, padding }: Axis, window: Int, tap: Int): Int {
  return window.mul(stride).sub(padding).add(tap.mul(dilation));
}

/** From a window to its elements. */
export const elements: Walk = (axis, window) => {
  const start = reach(axis, window, int(0));
  if (axis.dilated) {
    return (visit) =>
      loop(axis.taps, (tap) => {
        const position = tap.mulAdd(axis.dilation, start);
        when(inRange(position, axis.input), () => visit(position, tap));
      });
  }
  const range = { from: start.max(0), to: start.add(axis.taps).min(axis.input) };
  return (visit) => loop(range, (position) => visit(position, position.sub(start)));
};

/** From an element to the windows that hold it. */
export const windows: Walk = ({ output, taps, stride, dilation, padding, dilated }, position) => {
  const padded = position.add(padding);
  if (dilated) {
    return (visit) =>
      loop(taps, (tap) => {
        const start = padded.sub(tap.mul(dilation));
        const window = start.div(stride);
        when(inRange(window, output).and(window.mul(stride).eq(start)), () => visit(window, tap));
      });
  }
  const range = {
    from: padded.sub(taps).add(stride).max(0).div(stride),
    to: padded.div(stride).add(1).min(output),
  };
  return (visit) => loop(range, (window) => visit(window, padded.sub(window.mul(stride))));
};

type Visit<T> = (to: Int[], taps: Int[]) => T;

/** Walks all the axes, the last one fastest. */
export function forEach(walk: Walk, axes: readonly Axis[], from: readonly Int[], visit: Visit<void>): void {
  const nest =
    (inner: Visit<void>, route: Route): Visit<void> =>
    (places, taps) =>
      route((to, tap) => inner([...places, to], [...taps, tap]));
  axes.map((axis, i) => walk(axis, from[i])).reduceRight(nest, visit)([], []);
}

/** A sum over all the axes. Each has a partial sum of its own, which keeps the error of a large window small. */
export function sumOver(walk: Walk, axes: readonly Axis[], from: readonly Int[], term: Visit<Float>): Float {
  const nest =
    (inner: Visit<Float>, route: Route): Visit<Float> =>
    (places, taps) => {
      const sum = local(float(0));
      route((to, tap) => sum.set(inner([...places, to], [...taps, tap]).add(sum.get())));
      return sum.get();
    };
  return axes.map((axis, i) => walk(axis, from[i])).reduceRight(nest, term)([], []);
}

/** The coordinates of a grid with channels last. */
export function partsOf(at: readonly Int[]): [item: Int, place: Int[], channel: Int] {
  return [at[0], at.slice(1, -1), at[at.length - 1]];
}
