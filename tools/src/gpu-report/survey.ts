import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { EngineProcess } from '../bench/engine-process';
import { race } from '../bench/race';
import { describeMachine } from '../bench/setting';
import type { Findings } from './findings';
import type { Options } from './options';
import { renderReport } from './report';
import { OWN, PYTORCH, subjects, TF32, WEBGPU } from './subjects';
import { runTask, type TaskState } from './tasks';
import { fullTrials, smallTrials } from './trials';

const MINUTE = 60_000;
const START_PATIENCE = MINUTE;

/** Times count from the start of the run. No benchmark starts after its time, and conformance is cut off at its. */
const paces = {
  quick: { benchmarks: 4.5 * MINUTE, conformance: 8.5 * MINUTE, rounds: 3, runs: 10 },
  full: { benchmarks: 30 * MINUTE, conformance: 90 * MINUTE, rounds: 7, runs: undefined },
};

function describeSetting(args: string[]): string[] {
  const query = ['--query-gpu=name,driver_version,memory.total', '--format=csv,noheader'];
  const { status, stdout } = spawnSync('nvidia-smi', query, { encoding: 'utf8', timeout: 10_000 });
  return [
    readFileSync(path.join(__dirname, 'version.txt'), 'utf8'),
    `Run on ${new Date().toISOString()} as \`${['./run', ...args].join(' ')}\``,
    describeMachine(),
    ...(status === 0 ? stdout.trim().split('\n') : []).map((gpu) => `GPU, driver and memory: ${gpu}`),
  ];
}

/** One run over all subjects. The report on disk is brought up to date after each step. */
export class Survey {
  readonly findings: Findings;
  private readonly pace: (typeof paces)[keyof typeof paces];

  constructor(
    private readonly options: Options,
    args: string[],
  ) {
    this.pace = options.quick ? paces.quick : paces.full;
    const setting = describeSetting(args);
    this.findings = {
      setting,
      starts: {},
      conformance: {},
      measurements: [],
      untried: [],
      isFinished: false,
    };
  }

  async run(): Promise<void> {
    this.save();
    await this.startSubjects();
    await this.benchmark();
    await this.checkConformance();
    this.findings.isFinished = true;
    this.save();
  }

  save(): void {
    writeFileSync(this.options.out, renderReport(this.findings));
  }

  private get started(): string[] {
    const { starts } = this.findings;
    return Object.keys(starts).filter((subject) => starts[subject].device);
  }

  private async startSubjects(): Promise<void> {
    const { starts } = this.findings;
    const wanted = Object.keys(subjects).filter((name) =>
      this.options.backends.includes(subjects[name].backend),
    );
    for (const subject of wanted) starts[subject] = { cases: [] };
    const start = (subject: string): Promise<void> => runTask({ subject }, starts[subject], START_PATIENCE);
    // Many machines have no cuBLAS but the one that came with PyTorch.
    if (PYTORCH in starts) await start(PYTORCH);
    const folders = [process.env.LD_LIBRARY_PATH, starts[PYTORCH]?.device?.cublasFolder];
    if (folders[1]) process.env.LD_LIBRARY_PATH = folders.filter(Boolean).join(path.delimiter);
    await Promise.all(wanted.filter((subject) => subject !== PYTORCH).map(start));
    console.error(`Started: ${this.started.join('; ') || 'nothing'}`);
    this.save();
  }

  private async benchmark(): Promise<void> {
    const { findings, options, pace } = this;
    const isPlayed = (subject: string): boolean => !!findings.starts[subject]?.device?.isSoftware;
    const isSmall = isPlayed(this.started.includes(OWN) ? OWN : WEBGPU);
    const trials = (isSmall ? smallTrials : fullTrials)
      .filter(({ goal }) => goal || !options.quick)
      .filter(({ name }) => options.workloads.some((text) => name.includes(text)));
    findings.untried = trials.map(({ name }) => name);
    // Beside a real GPU, a software one would take hours.
    const contestants = this.started
      .filter((subject) => isSmall || subject !== WEBGPU || !isPlayed(subject))
      .map((subject) => new EngineProcess(subject, __filename, subject, 1));
    for (const trial of trials) {
      if (performance.now() > pace.benchmarks) break;
      console.error(`Benchmark: ${findings.untried.shift()}`);
      const entered = contestants.filter(({ label }) => label !== TF32 || trial.goal === 'matmul');
      findings.measurements.push({ trial, outcomes: await race(trial.name, entered, pace.rounds) });
      this.save();
    }
    for (const contestant of contestants) contestant.stop();
  }

  private async checkConformance(): Promise<void> {
    const check = async (subject: string): Promise<void> => {
      const only = subjects[subject].conformance.flatMap((own) =>
        this.options.only.flatMap((asked) =>
          own.startsWith(asked) ? own : asked.startsWith(own) ? asked : [],
        ),
      );
      if (only.length === 0) return;
      const state: TaskState = (this.findings.conformance[subject] = { cases: [] });
      const task = { subject, conformance: { only, runs: this.pace.runs } };
      await runTask(task, state, this.pace.conformance - performance.now());
      console.error(`Conformance on ${subject}: ${state.cases.length} of ${state.total ?? 0} cases run`);
      this.save();
    };
    console.error('Conformance…');
    await Promise.all(this.started.map(check));
  }
}
