import type { Outcome } from './race';
import { geometricMean } from './statistics';

/** A column of ratios: the speed of the contestant labelled `subject` over that of `baseline`. */
export interface Comparison {
  title: string;
  subject: string;
  baseline: string;
  /** The baseline is a peak of the machine, so the ratio is a share of it, and has no mean. */
  isShare?: boolean;
}

export interface Row {
  workload: string;
  /** By label, for those that took part. */
  outcomes: Record<string, Outcome>;
  /** By what was counted, a figure for each label. */
  counts?: Record<string, (number | null)[]>;
}

export interface Report {
  machine: string;
  versions: Record<string, string>;
  threads?: number;
  rounds: number;
  labels: string[];
  comparisons: Comparison[];
  rows: Row[];
  /** Work of other kinds, which the means leave out. */
  apart?: Row[];
  notes: string[];
}

export interface Summary {
  geometricMean: number;
  lowest: number;
  /** How many workloads both sides completed. */
  count: number;
}

export function ratio({ outcomes }: Row, { subject, baseline }: Comparison): number | undefined {
  const [ours, theirs] = [outcomes[subject], outcomes[baseline]];
  if (ours?.status !== 'timed' || theirs?.status !== 'timed') return undefined;
  return theirs.milliseconds / ours.milliseconds;
}

export function summarise(rows: Row[], comparison: Comparison): Summary | undefined {
  const ratios = rows.flatMap((row) => ratio(row, comparison) ?? []);
  if (ratios.length === 0 || comparison.isShare) return undefined;
  return { geometricMean: geometricMean(ratios), lowest: Math.min(...ratios), count: ratios.length };
}

export function rowsOf({ rows, apart = [] }: Report): Row[] {
  return [...rows, ...apart];
}

/** A line for each failure and mismatch. */
export function faults(rows: Row[]): string[] {
  return rows.flatMap(({ workload, outcomes }) =>
    Object.entries(outcomes).flatMap(([label, outcome]) =>
      outcome.status === 'timed' ? [] : `**${outcome.status}**: ${workload} on ${label}: ${outcome.reason}`,
    ),
  );
}

export function formatOutcome(outcome: Outcome): string {
  if (outcome.status !== 'timed') return outcome.status;
  const { milliseconds } = outcome;
  const [value, unit] = milliseconds < 1 ? [milliseconds * 1000, 'µs'] : [milliseconds, 'ms'];
  return `${value.toFixed(value < 10 ? 2 : value < 100 ? 1 : 0)} ${unit}`;
}

/** A table that also lines up in a terminal: names to the left, figures to the right. */
export function markdownTable(header: string[], body: string[][]): string {
  const widths = header.map((title, i) => Math.max(3, title.length, ...body.map((cells) => cells[i].length)));
  const rule = widths.map((width, i) => '-'.repeat(width - 1) + (i === 0 ? '-' : ':'));
  const pad = (cell: string, i: number): string =>
    i === 0 ? cell.padEnd(widths[i]) : cell.padStart(widths[i]);
  return [header, rule, ...body].map((cells) => `| ${cells.map(pad).join(' | ')} |`).join('\n');
}

export function formatReport(report: Report): string {
  const { labels, comparisons, rows } = report;
  const formatRatio = (value?: number, isShare = false): string =>
    value === undefined ? '-' : isShare ? `${Math.round(100 * value)}%` : value.toFixed(2);
  const counted = Object.keys(rows[0]?.counts ?? {});
  const cellsOf = (row: Row): string[] => [
    row.workload,
    ...labels.map((label) => (label in row.outcomes ? formatOutcome(row.outcomes[label]) : '-')),
    ...comparisons.map((comparison) => formatRatio(ratio(row, comparison), comparison.isShare)),
    ...counted.map((name) => row.counts?.[name].map((count) => count ?? '-').join(' : ') ?? ''),
  ];
  const body = rows.map(cellsOf);

  const summaries = comparisons.map((comparison) => summarise(rows, comparison));
  const addFooter = (title: string, cell: (summary?: Summary) => string): void =>
    void body.push([
      `**${title}**`,
      ...labels.map(() => ''),
      ...summaries.map(cell),
      ...counted.map(() => ''),
    ]);
  if (summaries.length > 0) {
    addFooter('geometric mean', (summary) => formatRatio(summary?.geometricMean));
    addFooter('lowest', (summary) => formatRatio(summary?.lowest));
  }
  if (summaries.some((summary) => summary && summary.count !== rows.length)) {
    addFooter('workloads counted', (summary) => (summary ? `${summary.count} of ${rows.length}` : '-'));
  }
  body.push(...(report.apart ?? []).map(cellsOf));

  const threads = report.threads === undefined ? '' : `Threads: ${report.threads}. `;
  const notes = [
    `Time per run: the median of ${report.rounds} rounds taken in turns. ${threads}` +
      'A ratio is one of speeds: above 1, we are faster.',
    `${report.machine}.`,
    `${Object.entries(report.versions)
      .map(([name, version]) => `${name} ${version}`)
      .join(', ')}.`,
    ...report.notes,
    ...faults(rowsOf(report)),
  ];
  const table = markdownTable(
    ['workload', ...labels, ...comparisons.map(({ title }) => title), ...counted],
    body,
  );
  return `${table}\n\n${notes.map((note) => `- ${note}`).join('\n')}`;
}

/** The reports by backend, with the summary of each comparison. */
export function reportsAsJson(reports: Record<string, Report>): string {
  const summarised = Object.entries(reports).map(([backend, report]) => {
    const comparisons = report.comparisons.map((each) => ({ ...each, ...summarise(report.rows, each) }));
    return [backend, { ...report, comparisons }];
  });
  return `${JSON.stringify(Object.fromEntries(summarised), null, 2)}\n`;
}
