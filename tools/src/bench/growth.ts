// How time and memory grow when each workload is made ten times as large.
import { EngineProcess } from './engine-process';
import { COMPILED, MEMORY_PEAK } from './engines/table';
import type { Options } from './options';
import { type Contestant, race } from './race';
import { faults, markdownTable } from './report';
import { describeMachine } from './setting';
import { tenfold, tenfoldName, workloads } from './workloads/catalogue';
import { type Demand, demandOf } from './workloads/demand';

/** Runs the workload at one of the two sizes. Their results differ, so they are not compared. */
class Sized implements Contestant {
  peakBytes = NaN;
  private readonly process: EngineProcess;

  constructor(
    readonly label: string,
    script: string,
    engine: string,
    threads: number,
    private readonly nameOf: (workload: string) => string,
  ) {
    this.process = new EngineProcess(label, script, engine, threads);
  }

  async prepare(workload: string): Promise<undefined> {
    await this.process.prepare(this.nameOf(workload));
    this.peakBytes = (await this.process.peakBytes()) ?? NaN;
  }

  round = (): Promise<number> => this.process.round();
  release = (): Promise<void> => this.process.release();
  stop = (): void => this.process.stop();
}

const arithmeticOf = ({ multiplyAdds, elements }: Demand): number => multiplyAdds + elements;

export async function measureGrowth(options: Options, script: string): Promise<string> {
  const contestants = [COMPILED, MEMORY_PEAK].flatMap((engine) => [
    new Sized(engine, script, engine, options.threads, String),
    new Sized(tenfoldName(engine), script, engine, options.threads, tenfoldName),
  ]);
  const body: string[][] = [];
  try {
    for (const workload of options.workloads.filter((name) => name in workloads)) {
      const outcomes = await race(workload, contestants, options.rounds);
      const times = contestants
        .map(({ label }) => outcomes[label])
        .map((o) => o.status === 'timed' && o.milliseconds);
      if (!times.every((time) => time !== false))
        throw new Error(faults([{ workload, outcomes }]).join('\n'));
      const growths = [
        arithmeticOf(demandOf(tenfold[tenfoldName(workload)])) / arithmeticOf(demandOf(workloads[workload])),
        times[1] / times[0],
        contestants[1].peakBytes / contestants[0].peakBytes,
        times[3] / times[2],
      ];
      body.push([workload, ...growths.map((growth) => growth.toFixed(1))]);
      console.error(body[body.length - 1].join(' '));
    }
  } finally {
    for (const contestant of contestants) contestant.stop();
  }
  const header = ['growth at ten times the size', 'arithmetic', 'time', 'memory', 'time to stream the bytes'];
  return `${markdownTable(header, body)}\n\n- Compiled. Threads: ${options.threads}. ${describeMachine()}.`;
}
