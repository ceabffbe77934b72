import type { Report } from '../run';

function joined(parts: readonly Report[]): Report {
  const { shard: _, ...first } = parts[0];
  const notRun = parts.reduce((sum, part) => sum + (part.notRun ?? 0), 0);
  const total = (status: keyof Report['counts']): number =>
    parts.reduce((sum, { counts }) => sum + counts[status], 0);
  return {
    ...first,
    ...(notRun > 0 && { notRun }),
    ok: parts.every(({ ok }) => ok),
    counts: {
      passed: total('passed'),
      wrong: total('wrong'),
      missing: total('missing'),
      expected: total('expected'),
    },
    cases: parts.flatMap(({ cases }) => cases),
  };
}

/** The reports, with one in place of every complete set of shards. */
export function joinShards(reports: readonly Report[]): Report[] {
  const runOf = ({ backend, seed, runs, shard }: Report): string =>
    JSON.stringify([backend, seed, runs, shard?.[1]]);
  return reports.flatMap((report) => {
    const parts = reports.filter((other) => runOf(other) === runOf(report));
    const count = report.shard?.[1];
    if (parts.length !== count || new Set(parts.map(({ shard }) => shard?.[0])).size !== count)
      return [report];
    return report === parts[0] ? [joined(parts)] : [];
  });
}
