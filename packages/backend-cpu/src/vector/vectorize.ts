import { type Block, type Int, type KernelSource, loop } from '@isotensor/kernels';
import { elementAt, laneNumbers, storeFirst } from './instructions';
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
  return traceRoutine(source.name, (frame) => {
    const args = source.arguments.map((type) => (type === 'int32' ? frame.int() : frame.float()));
    const buffers = source.buffers.map(() => frame.int());
    const output = frame.int();
    const grid = args.slice(0, source.rank) as Int[];

    forEachRow(grid, frame.begin, frame.end, (row, first, from, to) => {
      const widener = new Widener({ lanes, varying, arguments: args, buffers, row });
      widener.rewrite(perRow);
      const rowAddress = elementAt(output, first);
      loop({ from, to, step: lanes }, (column) => {
        const remaining = to.sub(column);
        widener.rewrite(perVector, { column, active: laneNumbers().lt(remaining), divergent: false });
        const result = widener.of(source.result);
        storeFirst(
          remaining,
          elementAt(rowAddress, column),
          result.type === 'bool' ? result.to('int32') : result,
        );
      });
    });
  });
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
