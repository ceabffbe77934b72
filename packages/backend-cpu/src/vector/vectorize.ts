import {
  type Block,
  type Bool,
  bool,
  type Int,
  type KernelSource,
  loop,
  type Statement,
  type Value,
} from '@isotensor/kernels';
import { upTo } from '@isotensor/kernels/internal';
import { elementAt, laneNumbers, splat, store, storeFirst } from './instructions';
import { forEachRow } from './loops';
import { type RoutineSource, traceRoutine } from './routine-source';
import { analyzeVariance } from './variance';
import { Widener } from './widen';

/**
 * Turns a portable kernel into a routine whose items are the output's elements, and whose arguments are the
 * kernel's own, the address of each buffer, and the address of the output.
 *
 * It walks row by row, a vector at a time. The end of a row is a vector with some lanes switched off, not
 * scalar code, so an element's value never depends on where it lies or on how the work was split.
 */
export function vectorize(source: KernelSource, lanes: number): RoutineSource {
  const { varying, perRow, perVector } = analyzeVariance(source);
  const unrolling = unrollingOf(perVector);
  return traceRoutine(source.name, (frame) => {
    const args = source.arguments.map((type) => (type === 'int32' ? frame.int() : frame.float()));
    const buffers = source.buffers.map(() => frame.int());
    const output = frame.int();
    const grid = args.slice(0, source.rank) as Int[];

    forEachRow(grid, frame.begin, frame.end, (row, first, from, to) => {
      const widener = new Widener({ lanes, varying, arguments: args, buffers, row });
      widener.rewrite(perRow);
      const rowAddress = elementAt(output, first);
      const compute = (column: Int, active: Bool): Value => {
        widener.rewrite(perVector, { column, active, divergent: false });
        const result = widener.of(source.result);
        return splat(result.type === 'bool' ? result.to('int32') : result);
      };
      const step = unrolling * lanes;
      const rest = unrolling > 1 ? from.add(to.sub(from).and(-step)) : from;
      if (unrolling > 1) {
        loop({ from, to: rest, step }, (column) => {
          const results = upTo(unrolling).map((v) => compute(column.add(v * lanes), bool(true)));
          results.forEach((result, v) => store(elementAt(rowAddress, column), result, 4 * lanes * v));
        });
      }
      loop({ from: rest, to, step: lanes }, (column) => {
        const remaining = to.sub(column);
        storeFirst(remaining, elementAt(rowAddress, column), compute(column, laneNumbers().lt(remaining)));
      });
    });
  });
}

/**
 * How many vectors a step of the main loop computes. A cheap kernel spreads the loop's own cost over four.
 * A polynomial is one long chain of latencies, and two of them run in little more than the time of one.
 */
function unrollingOf(statements: readonly Statement[]): number {
  if (statements.some(({ kind }) => kind === 'loop' || kind === 'when')) return 1;
  return statements.length <= 16 ? 4 : statements.length <= 80 ? 2 : 1;
}

/** A loop's length is not known until it runs. This is a guess. */
const TYPICAL_LOOP_LENGTH = 16;

/** Roughly how many instructions a block runs. */
export function weigh({ statements }: Block): number {
  let total = 0;
  for (const statement of statements) {
    if (statement.kind === 'loop') total += TYPICAL_LOOP_LENGTH * weigh(statement.body);
    else total += statement.kind === 'when' ? weigh(statement.body) : 1;
  }
  return total;
}
