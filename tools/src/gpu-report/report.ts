import { faults, formatOutcome } from '../bench/report';
import type { Findings } from './findings';
import { judgeGoals } from './goals';
import { OWN } from './subjects';
import type { TaskState } from './tasks';

const SHOWN_FAILURES = 40;

const METHOD =
  'Each time is the median of several rounds, in which the subjects take turns. A round queues many runs on ' +
  "warm kernels, then waits for the device. A subject is timed only if its result agrees with the first column's. " +
  'PyTorch runs the same ops, eagerly, in inference mode, with NCHW images and without TF32.';

const oneLine = (text: string): string => text.replace(/\s+/g, ' ').replaceAll('|', '\\|');
const table = (head: string[], rows: string[][]): string =>
  [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.map(oneLine).join(' | ')} |`).join('\n');
const list = (items: string[]): string => items.map((item) => `- ${oneLine(item)}`).join('\n');
const failuresOf = ({ cases }: TaskState): TaskState['cases'] =>
  cases.filter(({ status }) => status !== 'passed');

const benchmarkFaults = ({ measurements }: Findings): string[] =>
  faults(measurements.map(({ trial, outcomes }) => ({ workload: trial.name, outcomes })));

/** What a reader must know before all else. */
export function warningsOf({ starts, isFinished }: Findings): string[] {
  const played = Object.keys(starts).filter((subject) => starts[subject].device?.isSoftware);
  return [
    played.length > 0 &&
      `NOT A REAL GPU: a CPU stood in for it under ${played.join('; ')}. Those results prove nothing about ` +
        'hardware, and their times mean nothing.',
    OWN in starts && !starts[OWN].device && 'CUDA DID NOT START.',
    !isFinished && 'UNFINISHED: the run was stopped, or is still going.',
  ].filter((warning) => warning !== false);
}

export function isSound(findings: Findings): boolean {
  const { starts, conformance } = findings;
  const conforms = Object.values(conformance).every(
    (state) => !state.error && failuresOf(state).length === 0,
  );
  return conforms && benchmarkFaults(findings).length === 0 && !(OWN in starts && !starts[OWN].device);
}

function describeStart({ device, error, isOutOfTime }: TaskState): string {
  if (!device) return `did not start: ${isOutOfTime ? 'it gave no answer.' : error}`;
  return `started${device.name ? `: ${device.name}` : ''}${device.isSoftware ? ' **(software)**' : ''}`;
}

function describeEnd({ isDone, isOutOfTime, error, cases, allowances = [] }: TaskState): string {
  if (isDone) return allowances.length > 0 ? `finished. Allowed for: ${allowances.join('; ')}` : 'finished';
  const place = cases.length > 0 ? `after ${cases[cases.length - 1].address}` : 'before the first case';
  return error
    ? `**broke off** ${place}: ${error}`
    : `**${isOutOfTime ? 'out of time' : 'stopped'}** ${place}`;
}

function conformanceSection({ conformance }: Findings): string[] {
  const states = Object.entries(conformance);
  const rows = states.map(([subject, state]) => {
    const failed = failuresOf(state).length;
    const counts = [state.total ?? '', state.cases.length - failed, failed];
    return [subject, ...counts.map(String), describeEnd(state)];
  });
  const details = states.flatMap(([subject, state]) => {
    const lines = failuresOf(state).map(({ address, message, input = '' }, index) =>
      index < SHOWN_FAILURES ? `${address}\n  ${message}\n  ${input}`.trimEnd() : address,
    );
    return lines.length > 0 ? [`### Failures on ${subject}`, ['```text', ...lines, '```'].join('\n')] : [];
  });
  return ['## Conformance', table(['subject', 'cases', 'passed', 'failed', 'end'], rows), ...details];
}

function benchmarkSection(findings: Findings): string[] {
  const { starts, measurements, untried } = findings;
  const subjects = Object.keys(starts).filter((subject) => starts[subject].device);
  const rows = measurements.map(({ trial, outcomes }) => [
    trial.name,
    ...subjects.map((subject) => (subject in outcomes ? formatOutcome(outcomes[subject]) : '')),
  ]);
  const notes = [
    ...benchmarkFaults(findings),
    ...(untried.length > 0 ? [`Not run: ${untried.join('; ')}.`] : []),
  ];
  return ['## Benchmarks', METHOD, table(['workload', ...subjects], rows), list(notes)];
}

export function renderReport(findings: Findings): string {
  const starts = Object.entries(findings.starts).map(([subject, state]) => [subject, describeStart(state)]);
  const parts = [
    '# Isotensor on this machine',
    ...warningsOf(findings).map((warning) => `> **${warning}**`),
    list(findings.setting),
    table(['subject', 'device'], starts),
    '## Goals',
    table(['goal', 'workload', 'measured', 'ratio', 'verdict'], judgeGoals(findings)),
    ...conformanceSection(findings),
    ...benchmarkSection(findings),
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}
