// For a device that allows a fragment only so many turns of its loops.
import type { Block, Statement } from '@isotensor/kernels';
import type { TexelSource } from './source';

/** A kernel that reads this many elements for each that it writes may need more turns than that. */
export const MANY_READS = 1024;

/** The most statements that unrolling may make, and the most copies of one. */
const [MAX_STATEMENTS, MAX_COPIES] = [1024, 32];

function blocksOf(statement: Statement): Block[] {
  if (statement.kind === 'loop') return [statement.body];
  return statement.kind === 'when' ? [statement.body, statement.otherwise].filter((block) => !!block) : [];
}

function everyStatement({ statements }: Block): Statement[] {
  return statements.flatMap((statement) => [statement, ...blocksOf(statement).flatMap(everyStatement)]);
}

const isLoop = ({ kind }: Statement): boolean => kind === 'loop';

/** The same kernel, with several steps of its innermost loops in each turn. */
export function unrolled(source: TexelSource, original: Block): TexelSource {
  if (!everyStatement(original).some(isLoop)) return source;
  const bodies = everyStatement(source.body).filter(isLoop).flatMap(blocksOf);
  const innermost = bodies.filter((body) => !everyStatement(body).some(isLoop));
  const copies = Math.min(Math.floor(MAX_STATEMENTS / innermost.flatMap(everyStatement).length), MAX_COPIES);
  return copies > 1 ? { ...source, copies } : source;
}
