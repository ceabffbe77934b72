// Compares a result with the reference, allowing for what the backend declares and for nothing else.
import { SMALLEST_NORMAL } from '../accuracy';
import { compare, wrongOffsets } from '../checks/compare';
import type { Difference } from '../checks/compare';
import { NdArray } from '../reference/nd-array';
import type { DType } from '../reference/nd-array';
import { leavesOf, mapLeaves } from '../reference/tree';
import { accuracyOf } from '../spec';
import type { Results, Spec } from '../spec';
import { allowedAccuracy, declaredArithmetic } from './arithmetic';

type Args = readonly unknown[];

/** With more planes than this that hold subnormals, they are flushed only all together. */
const MAX_SEPARATE_PLANES = 4;

const isSubnormal = (x: number): boolean => x !== 0 && Math.abs(x) < SMALLEST_NORMAL;

/** The arguments as a device may see them: with the subnormals of any of their planes taken as zeros. */
function* flushedForms(args: Args): Generator<Args> {
  const planes = [...new Set(leavesOf(args, NdArray).values())]
    .flatMap(({ values, imag }) => (imag ? [values, imag] : [values]))
    .filter((plane) => plane.some(isSubnormal));
  const subsets =
    planes.length > MAX_SEPARATE_PLANES
      ? [planes]
      : Array.from({ length: 2 ** planes.length - 1 }, (_, kept) =>
          planes.filter((_, i) => !((kept >> i) & 1)),
        );
  for (const subset of subsets) {
    const flush = (plane: Float64Array): Float64Array =>
      subset.includes(plane) ? plane.map((x) => (isSubnormal(x) ? 0 * x : x)) : plane;
    yield mapLeaves(
      args,
      NdArray,
      (x) => new NdArray(x.shape, x.dtype, flush(x.values), x.imag && flush(x.imag)),
    ) as Args;
  }
}

/** How the result at `path` differs from `expected`, which the reference gave for these arguments. */
export function judge(
  { spec, dtype, args, path }: { spec: Spec; dtype: DType; args: Args; path: string },
  found: NdArray,
  expected: NdArray,
): Difference | undefined {
  const arithmetic = declaredArithmetic();
  const accuracy = allowedAccuracy(spec, dtype, arithmetic);
  const strictly = compare(found, expected, accuracy);
  if (strictly?.offset === undefined) return strictly;
  const flushes = arithmetic.flushesSubnormals && (spec.computes ?? accuracy.tolerance !== undefined);
  // An exact op rounds once. Any other has terms on the way, which may be lost where they are subnormal.
  const lost = accuracyOf(spec, dtype).tolerance ? (spec.magnifiesUnderflow ?? 1) * SMALLEST_NORMAL : 0;

  let wrong: number[] | undefined;
  const explains = (results: Results | undefined, inputsFlushed: boolean): boolean => {
    const other = leavesOf(results, NdArray).get(path);
    const underflow = flushes ? { lost, inputsFlushed } : undefined;
    if (other?.size === found.size) wrong = wrongOffsets(found, other, accuracy, { among: wrong, underflow });
    return wrong?.length === 0;
  };
  const explainsOtherwise = (given: Args, inputsFlushed: boolean): boolean =>
    spec.otherwise?.(arithmetic, ...given).some((results) => explains(results, inputsFlushed)) ?? false;

  wrong = wrongOffsets(found, expected, accuracy, {
    underflow: flushes ? { lost, inputsFlushed: false } : undefined,
  });
  if (wrong.length === 0 || explainsOtherwise(args, false)) return undefined;
  for (const form of flushes ? flushedForms(args) : []) {
    if (explains(spec.reference?.(...form), true) || explainsOtherwise(form, true)) return undefined;
  }
  return compare(found, expected, accuracy, wrong);
}
