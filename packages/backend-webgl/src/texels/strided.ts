// Portable kernels are specialised on ranks and on strides of 0 and 1. For a small tensor that gains nothing, and
// each variant costs a compilation. So a kernel that only reads strided views, as every elementwise one does, is
// brought into one form: a grid of a fixed rank, and an offset and strides for each load.
import { emit, type Int, type KernelSource, traceBlock, type Value } from '@isotensor/kernels';
import { retrace } from '@isotensor/kernels/gpu';

const RANK_STEP = 4;

export interface Strided {
  readonly source: KernelSource;
  argsFor(args: readonly number[]): number[];
}

/** As a polynomial in the coordinates. It is infinite if it is none. */
function degreeOf({ op, args }: Value): number {
  if (op === 'add') return Math.max(...args.map(degreeOf));
  if (op === 'mul') return degreeOf(args[0]) + degreeOf(args[1]);
  return op === 'coordinate' ? 1 : op === 'argument' || op === 'constant' ? 0 : Infinity;
}

/** An index where one coordinate is 1 and the others are 0. */
function evaluate(index: Value, args: readonly number[], axis: number): number {
  const { op, immediate } = index;
  if (op === 'coordinate') return Number(immediate === axis);
  if (op !== 'add' && op !== 'mul')
    return op === 'argument' ? args[immediate as number] : (immediate as number);
  const [a, b] = [evaluate(index.args[0], args, axis), evaluate(index.args[1], args, axis)];
  return op === 'add' ? a + b : a * b;
}

export function asStrided(original: KernelSource): Strided | undefined {
  const { statements } = original.body;
  const loads = statements.flatMap((each) =>
    each.kind === 'value' && each.value.op === 'load' ? [each.value] : [],
  );
  const isPlain =
    loads.length === original.buffers.length && loads.every(({ args }) => degreeOf(args[0]) <= 1);
  if (!isPlain) return undefined;

  // The arguments are the new grid, the old arguments, and then those of the loads.
  const rank = RANK_STEP * Math.ceil(original.rank / RANK_STEP);
  const added = rank - original.rank;
  const axes = Array.from({ length: rank }, (_, axis) => axis);
  const types = [...axes.map(() => 'int32' as const), ...original.arguments];
  const argument = (): Int => emit('argument', 'int32', [], types.push('int32') - 1);
  let result = original.result;
  const body = traceBlock(() => {
    const at = axes.map((axis) => emit('coordinate', 'int32', [], axis));
    const indices = loads.map(() =>
      at.reduce((sum, coordinate) => coordinate.mulAdd(argument(), sum), argument()),
    );
    result = retrace(original.body, original.result, (value) => {
      const { op, type, immediate } = value;
      if (op === 'coordinate') return at[added + (immediate as number)];
      if (op === 'argument') return emit(op, type, [], rank + (immediate as number));
      return loads.includes(value) ? emit(op, type, [indices[loads.indexOf(value)]], immediate) : undefined;
    });
  });

  function argsFor(args: readonly number[]): number[] {
    const all = axes.map((axis) => (axis < added ? 1 : args[axis - added])).concat(args);
    for (const load of loads) {
      const offset = evaluate(load.args[0], args, -1);
      all.push(offset);
      for (const axis of axes)
        all.push(axis < added ? 0 : evaluate(load.args[0], args, axis - added) - offset);
    }
    return all;
  }
  return { source: { ...original, rank, arguments: types, body, result }, argsFor };
}
