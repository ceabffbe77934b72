import * as tf from '@isotensor/core';
import { judge } from '../allowances/judge';
import { NdArray } from '../reference/nd-array';
import type { DType } from '../reference/nd-array';
import { broadcastShape, sameShape } from '../reference/shape';
import { leavesOf } from '../reference/tree';
import { callOp } from '../spec';
import type { Spec } from '../spec';
import { watchingReads } from './device';
import { Failure } from './failure';
import { formatElement } from './format';
import { fromTensor, toTensor } from './transfer';
import { Workbench } from './workbench';

type Args = readonly unknown[];

/** For what looks like an elementwise op, the operands of one element: they may be too far in to be shown. */
function operandsAt(args: Args, result: NdArray, offset: number | undefined): string {
  const operands = [...leavesOf(args, NdArray).values()];
  const fits = ({ shape }: NdArray): boolean =>
    shape.every((length, axis) => length === 1 || length === result.shape.at(axis - shape.length));
  if (offset === undefined || operands.length === 0 || !operands.every(fits)) return '';
  if (!sameShape(broadcastShape(...operands.map((x) => x.shape)), result.shape)) return '';
  return `; the inputs there: ${operands.map((x) => formatElement(x.broadcastTo(result.shape), offset)).join(', ')}`;
}

/** Calls the op on dirty memory. What it returns reads the results and judges them. */
async function start(
  bench: Workbench,
  spec: Spec,
  dtype: DType,
  args: Args,
  make = toTensor,
): Promise<() => Promise<void>> {
  const expected = leavesOf(spec.reference?.(...args), NdArray);
  const inputs = bench.upload(args, make);
  bench.soil(expected.values());
  const tensors = bench.adopt(await watchingReads(() => callOp(spec, inputs)));
  return async () => {
    const read = async ([path, tensor]: [string, tf.Tensor]): Promise<[string, NdArray]> => [
      path,
      await fromTensor(tensor),
    ];
    const actual = new Map(await Promise.all([...tensors].map(read)));
    if (spec.reference && actual.size !== expected.size) {
      throw new Failure(`The result has ${actual.size} tensors, expected ${expected.size}.`);
    }
    for (const [path, wanted] of expected) {
      const found = actual.get(path);
      if (!found) throw new Failure(`result${path} is not a tensor.`);
      const difference = judge({ spec, dtype, args, path }, found, wanted);
      if (difference)
        throw new Failure(`result${path} ${difference.text}${operandsAt(args, wanted, difference.offset)}`);
    }
    const complaint = spec.verify?.([...actual.values()], ...args);
    if (complaint) throw new Failure(complaint);
  };
}

/** The results are right, the inputs are unchanged, and nothing is left behind. */
export function checkValues(spec: Spec, dtype: DType, args: Args): Promise<void> {
  return Workbench.use(async (bench) => (await start(bench, spec, dtype, args))());
}

/**
 * Nothing stale is remembered between calls, and a result outlives its inputs and later calls. The second call
 * shares the first one's data under other options. The third has new data where the first one's was.
 */
export function checkReuse(
  spec: Spec,
  dtype: DType,
  [first, otherOptions, otherContents]: Args[],
): Promise<void> {
  return Workbench.use(async (bench) => {
    const share = (x: NdArray): tf.Tensor => {
      const live = bench.inputHolding(x);
      return live ? tf.reshape(live, [...x.shape]) : toTensor(x);
    };
    const verdicts = [await start(bench, spec, dtype, first)];
    verdicts.push(await start(bench, spec, dtype, first));
    verdicts.push(await start(bench, spec, dtype, otherOptions, share));
    await bench.releaseInputs();
    verdicts.push(await start(bench, spec, dtype, otherContents));
    for (const [i, verdict] of verdicts.entries()) {
      await verdict().catch((error: unknown) => {
        const call = ['first call', 'same call again', 'call with other options', 'call with other contents'][
          i
        ];
        throw error instanceof Failure ? new Failure(`In the ${call}: ${error.message}`) : error;
      });
    }
  });
}
