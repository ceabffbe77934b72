import { DEFAULT_RUNS } from '../case';
import type { CaseResult, Report } from '../run';
import { summaryOf } from './support';

const SHOWN_IN_FULL = 20;

export function replayOf(command: string, { seed, runs }: Report, address: string): string {
  return `${command} --only ${address} --seed ${seed}${runs === DEFAULT_RUNS ? '' : ` --runs ${runs}`}`;
}

function wrongLines(report: Report, wrong: readonly CaseResult[], command: string): string[] {
  // Gradients are made of other ops, so one wrong kernel fails many of them. Its own cases say more.
  const ofGradient = ({ address }: CaseResult): number => +/[/-]gradient\//.test(address);
  const ordered = wrong.toSorted((a, b) => ofGradient(a) - ofGradient(b));
  const lines = ordered
    .slice(0, SHOWN_IN_FULL)
    .flatMap(({ address, message, input }) => [
      `WRONG ${address}`,
      `  ${message}`,
      ...(input ? [`  input:  ${input}`] : []),
      `  replay: ${replayOf(command, report, address)}`,
      '',
    ]);
  const others = ordered.slice(SHOWN_IN_FULL).map(({ address }) => `WRONG ${address}`);
  return others.length > 0 ? [...lines, ...others, ''] : lines;
}

/** One entry for each kernel that is missing, with the ops that wait for it. */
function missingLines(missing: readonly CaseResult[]): string[] {
  const waiting = new Map<string | undefined, Set<string>>();
  for (const { message, op } of missing)
    waiting.set(message, (waiting.get(message) ?? new Set<string>()).add(op));
  return [...waiting].flatMap(([message, ops]) => [`MISSING for ${[...ops].join(', ')}`, `  ${message}`, '']);
}

function outdatedLines({ cases }: Report, expectedFailures: readonly string[]): string[] {
  return expectedFailures.flatMap((prefix) => {
    const listed = cases.filter(({ address }) => address.startsWith(prefix));
    const passes = listed.length > 0 && listed.every(({ status }) => status === 'passed');
    return passes ? [`PASSED, though expected to fail: ${prefix}`] : [];
  });
}

/** `command` runs the suite on this report's backend. */
export function renderText(report: Report, command: string, expectedFailures: readonly string[]): string {
  const failed = (status: CaseResult['status']): CaseResult[] =>
    report.cases.filter((each) => each.status === status && !each.expected);
  return [
    ...missingLines(failed('missing')),
    ...wrongLines(report, failed('wrong'), command),
    ...outdatedLines(report, expectedFailures),
    summaryOf(report),
  ].join('\n');
}
