import { defineFusedOps, isReduction } from '@isotensor/core/internal';
import type { ConstantPool } from '../compile/constant-pool';
import { PreparedProgram } from '../compile/prepared-program';
import type { ShapedProgram } from '../compile/shaped-program';
import { shareCommonSubexpressions } from './common-subexpressions';
import { fuseActivations, fuseAddends } from './epilogues';
import { foldConstants } from './fold-constants';
import { foldPadding } from './fold-padding';
import { foldScales } from './fold-scales';
import { fuseAttention } from './fuse-attention';
import { fuseElementwise } from './fuse-elementwise';
import { fuseReductions } from './fuse-reductions';
import { sinkLayouts } from './layouts';
import { lengthenRows } from './lengthen-rows';
import { prune } from './prune';
import { reopenConvolutions } from './reopen-convolutions';
import { simplify } from './simplify';
import { sinkBroadcasts } from './sink-broadcasts';

defineFusedOps();

/** It takes a pruned program, and gives one. */
type Pass = (program: ShapedProgram) => ShapedProgram;

/** A first run waits for the passes, so one that needs some kind of op is left out where there is none. */
const where =
  (isNeeded: (type: string) => boolean, pass: Pass): Pass =>
  (program) =>
    program.ops.some(({ type }) => isNeeded(type)) ? pass(program) : program;

const PASSES: readonly Pass[] = [
  shareCommonSubexpressions,
  sinkLayouts,
  where((type) => type === 'Fill' || type === 'BroadcastTo', sinkBroadcasts),
  simplify,
  shareCommonSubexpressions,
  reopenConvolutions,
  where((type) => type === 'PadV2', foldPadding),
  foldScales,
  where((type) => type === 'Softmax', fuseAttention),
  fuseAddends,
  fuseActivations,
  where(isReduction, fuseReductions),
  fuseElementwise,
  lengthenRows,
];

/** Optimises the program of a trace that has not been disposed yet, for the active backend. It uses it up. */
export function prepare(traced: ShapedProgram, pool: ConstantPool): PreparedProgram {
  const optimized = PASSES.reduce((program, pass) => pass(program), prune(traced));
  const { program, lease } = foldConstants(optimized, pool);
  return new PreparedProgram(program, lease);
}
