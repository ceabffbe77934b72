// The table of ops by backends, as data.
import { ALL_DTYPES } from '../reference/nd-array';
import type { CaseResult, Report } from '../run';
import { accuracyOf } from '../spec';
import type { Spec } from '../spec';
import { hasGradient } from '../spec-cases';
import { specs } from '../specs';

export interface Cell {
  readonly status: 'passed' | 'partial' | 'missing' | 'wrong' | 'untested';
  readonly text: string;
  readonly failures: readonly CaseResult[];
}

export interface Row {
  readonly op: string;
  /** One text for each of `FACTS`. */
  readonly facts: readonly string[];
  /** One for each report. */
  readonly cells: readonly Cell[];
}

export const FACTS = ['dtypes', 'gradient', 'accuracy'];

/** An op that also takes numbers is not marked for working on strings, as those are always on the host. */
function isHostKernel(cases: readonly CaseResult[]): boolean {
  const drawn = cases.filter(({ address }) => !/\/(refuses|examples)(\/|$)/.test(address));
  const numeric = drawn.filter(({ address }) => !address.endsWith('/string'));
  return (numeric.length > 0 ? numeric : drawn).some(({ host }) => host);
}

function cellOf(cases: readonly CaseResult[]): Cell {
  const failures = cases.filter(({ status }) => status !== 'passed');
  const wrong = failures.filter(({ status }) => status === 'wrong').length;
  if (cases.length === 0) return { status: 'untested', text: 'not run', failures };
  if (failures.length === 0)
    return { status: 'passed', text: isHostKernel(cases) ? '✓ host' : '✓', failures };
  if (wrong > 0) return { status: 'wrong', text: `wrong in ${wrong} of ${cases.length}`, failures };
  const computes = cases.some(({ status, address }) => status === 'passed' && address.includes('/values/'));
  if (!computes) return { status: 'missing', text: 'missing', failures };
  return { status: 'partial', text: `missing in ${failures.length} of ${cases.length}`, failures };
}

function accuracyText(own: readonly Spec[]): string {
  const names = own.flatMap((spec) => {
    if (!spec.reference) return ['by its properties'];
    const complex = accuracyOf(spec, 'complex64').name;
    return complex === spec.accuracy.name ? [complex] : [spec.accuracy.name, `complex64: ${complex}`];
  });
  return [...new Set(names)].join('; ');
}

function factsOf(op: string): string[] {
  const own = specs.filter((spec) => spec.op === op);
  if (own.length === 0) return FACTS.map(() => '');
  const dtypes = ALL_DTYPES.filter((dtype) => own.some((spec) => spec.dtypes.includes(dtype)));
  const dtypeText = dtypes.length === ALL_DTYPES.length ? 'all' : dtypes.join(', ');
  return [dtypeText, own.some(hasGradient) ? 'yes' : '', accuracyText(own)];
}

export function supportRows(reports: readonly Report[]): Row[] {
  const ops = new Set(reports.flatMap(({ cases }) => cases.map(({ op }) => op)));
  return [...ops]
    .sort((a, b) => a.localeCompare(b, 'en'))
    .map((op) => ({
      op,
      facts: factsOf(op),
      cells: reports.map(({ cases }) => cellOf(cases.filter((each) => each.op === op))),
    }));
}

export function summaryOf(report: Report): string {
  const { backend, counts, notRun, seed, shard, software, allowances = [] } = report;
  const failed = [`${counts.wrong} wrong`, `${counts.missing} missing`];
  if (counts.expected > 0) failed.push(`${counts.expected} failed as expected`);
  if (notRun) failed.push(`${notRun} not run`);
  const notes = [
    `seed ${seed}`,
    ...(shard ? [`shard ${shard.join('/')}`] : []),
    ...(software ? ['software device'] : []),
  ];
  const allowed = allowances.length > 0 ? `. Allowed for: ${allowances.join('; ')}` : '';
  return `${backend}: ${counts.passed} passed, ${failed.join(', ')} (${notes.join(', ')})${allowed}`;
}
