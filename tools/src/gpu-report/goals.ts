import { type Findings, type Measurement, secondsOf } from './findings';
import { CUBLAS, OWN, PYTORCH } from './subjects';

interface Goal {
  title: string;
  /** The least ratio that meets it. */
  least: number;
  /** The subject that ours is measured against. */
  peer?: string;
  /** The ratio, and the figures behind it. */
  measure(measurement: Measurement, findings: Findings): { ratio: number; figures: string } | undefined;
}

const rate = (work: number, seconds: number): number => Number((work / seconds / 1e9).toPrecision(3));

const goals: Record<string, Goal> = {
  matmul: {
    title: 'Own float32 matmul at 0.8 of cuBLAS',
    least: 0.8,
    peer: CUBLAS,
    measure(measurement) {
      const [ours, theirs] = [OWN, CUBLAS].map((subject) => secondsOf(measurement, subject));
      const { work = 0 } = measurement.trial;
      if (!ours || !theirs) return undefined;
      return { ratio: theirs / ours, figures: `${rate(work, ours)} against ${rate(work, theirs)} GFLOP/s` };
    },
  },
  bandwidth: {
    title: 'Elementwise ops and reductions at 0.8 of memory bandwidth',
    least: 0.8,
    measure(measurement, { starts }) {
      const [ours, peak] = [secondsOf(measurement, OWN), starts[OWN]?.device?.bandwidth];
      const { work = 0 } = measurement.trial;
      if (!ours || !peak) return undefined;
      return { ratio: work / ours / peak, figures: `${rate(work, ours)} of ${rate(peak, 1)} GB/s` };
    },
  },
  model: {
    title: 'Batch-1 models faster than eager PyTorch',
    least: 1,
    peer: PYTORCH,
    measure(measurement) {
      // As a user gets it: with cuBLAS where that is installed.
      const subject = CUBLAS in measurement.outcomes ? CUBLAS : OWN;
      const [ours, theirs] = [subject, PYTORCH].map((each) => secondsOf(measurement, each));
      if (!ours || !theirs) return undefined;
      const [a, b] = [ours, theirs].map((seconds) => (1000 * seconds).toPrecision(3));
      return { ratio: theirs / ours, figures: `${a} ms (${subject}) against ${b} ms` };
    },
  },
};

/** A row for each measurement that has a goal: the goal, the workload, the figures, the ratio and the verdict. */
export function judgeGoals(findings: Findings): string[][] {
  return Object.entries(goals).flatMap(([kind, { title, least, peer = OWN, measure }]) => {
    const absent = [OWN, peer].find((subject) => !findings.starts[subject]?.device);
    const isReal = [OWN, peer].every((subject) => !findings.starts[subject]?.device?.isSoftware);
    const rows = findings.measurements
      .filter(({ trial }) => trial.goal === kind)
      .map((measurement) => {
        const measured = measure(measurement, findings);
        const start = [title, measurement.trial.name];
        if (!measured) return [...start, '', '', `not measured${absent ? `: ${absent} did not run` : ''}`];
        const verdict = !isReal ? 'not judged: no real GPU' : measured.ratio >= least ? 'met' : '**missed**';
        return [...start, measured.figures, measured.ratio.toFixed(2), verdict];
      });
    return rows.length > 0 ? rows : [[title, '', '', '', 'not measured']];
  });
}
