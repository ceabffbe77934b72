// Transforms of a power of two that fit in shared memory: all of Stockham's passes in one kernel.
import { type Int, int, loop, when } from '../../language';
import { divide, upTo } from '../../language/coordinates';
import { twiddles } from '../../ops/spectral/phasors';
import type { Schedules } from '../../schedules';
import { barrier, group, thread } from '../workgroup/instructions';
import { allocate, Bound, Real, traits, workgroupKernel } from '../workgroup/kernel';

/** Two planes of this many points fill shared memory. A group takes as many lines as fit. */
const [THREADS, POINTS] = [256, 2048];

interface Args {
  readonly x: Bound<'float32'>;
  readonly roots: Bound<'float32'>;
  readonly y: Bound<'float32'>;
  /** The base 2 logarithm of the length. */
  readonly bits: number;
  readonly lines: number;
  readonly inner: number;
  readonly scale: Real;
}

const transform = workgroupKernel<Args>('fft', ({ x, roots, y, bits, lines, inner, scale }, frame) => {
  const planes = [frame.shared('float32', POINTS), frame.shared('float32', POINTS)];
  const length = int(1).shl(bits);
  const half = length.shr(1);

  const forEachPoint = (visit: (slot: Int, index: Int, plane: number) => void): void =>
    loop(POINTS / THREADS, (round) => {
      const slot = round.mulAdd(THREADS, thread());
      const point = group().mulAdd(POINTS, slot);
      // Points past the last line repeat it.
      const [outer, column] = divide(point.shr(bits).min(lines.sub(1)), inner);
      const index = outer.mulAdd(length, point.and(length.sub(1))).mulAdd(inner, column);
      planes.forEach((_, plane) => visit(slot, index.add(lines.mul(length).mul(plane)), plane));
    });

  forEachPoint((slot, index, plane) => planes[plane].store(slot, x.load(index)));
  barrier();

  loop(bits, (pass) => {
    const done = int(1).shl(pass);
    const butterflies = upTo(POINTS / 2 / THREADS).map((round) => {
      const pair = thread().add(round * THREADS);
      const [j, k] = [pair.and(half.sub(1)), pair.and(done.sub(1))];
      const first = pair.mul(2).sub(j);
      const root = k.shl(bits.sub(pass).sub(1));
      const [cos, sin] = [roots.load(root), roots.load(root.add(length))];
      const [re, im] = planes.map((plane) => plane.load(first.add(half)));
      const turned = [re.mulAdd(cos, im.mul(sin).neg()), re.mulAdd(sin, im.mul(cos))];
      return { target: pair.mul(2).sub(k), even: planes.map((plane) => plane.load(first)), turned };
    });
    barrier();
    for (const { target, even, turned } of butterflies) {
      planes.forEach((plane, i) => {
        plane.store(target, even[i].add(turned[i]));
        plane.store(target.add(done), even[i].sub(turned[i]));
      });
    }
    barrier();
  });

  forEachPoint((slot, index, plane) =>
    when(group().mulAdd(POINTS, slot).shr(bits).lt(lines), () =>
      y.store(index, planes[plane].load(slot).mul(scale)),
    ),
  );
});

export const fft: Schedules['fft'] = ({ x, outer, length, inner, inverse, scale }, output) => {
  const bits = Math.log2(length);
  if (!traits().hasFastSharedMemory || !Number.isInteger(bits) || length > POINTS) return undefined;
  const [lines, roots, y] = [outer * inner, twiddles(length, inverse ? 1 : -1), allocate(output)];
  transform(
    { threads: THREADS, groups: Math.ceil((lines * length) / POINTS) },
    {
      x: new Bound(x),
      roots: new Bound(roots),
      y: new Bound(y, 'write'),
      bits,
      lines,
      inner,
      scale: new Real(scale),
    },
  );
  return y;
};
