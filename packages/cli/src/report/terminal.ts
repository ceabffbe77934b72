// Results go to the standard output. Progress and errors go to the standard error.
import { Presets, SingleBar } from 'cli-progress';
import { printable, printableLines } from './text';

export interface Streams {
  readonly stdout: NodeJS.WritableStream;
  readonly stderr: NodeJS.WritableStream & { readonly isTTY?: boolean };
}

/** What a command has to tell. */
export interface Report {
  /** What `--json` prints. */
  readonly data: object;
  readonly lines: readonly string[];
  readonly exitCode?: number;
}

export type Advance = (done: number, total: number) => void;

/** JSON has no NaN and no infinity. */
function spelledOut(_key: string, value: unknown): unknown {
  return typeof value === 'number' && !Number.isFinite(value) ? String(value) : value;
}

export class Terminal {
  constructor(private readonly streams: Streams) {}

  print({ data, lines }: Report, asJson: boolean): void {
    const text = asJson
      ? printableLines(JSON.stringify(data, spelledOut, 2))
      : lines.map(printable).join('\n');
    this.streams.stdout.write(`${text}\n`);
  }

  complain(message: string): void {
    this.streams.stderr.write(`error: ${printableLines(message)}\n`);
  }

  /** Shows a bar for as long as a task takes, if somebody is watching. */
  async withProgress<T>(label: string, task: (advance: Advance) => Promise<T>): Promise<T> {
    const stream = this.streams.stderr;
    if (!stream.isTTY) return task(() => undefined);
    const format = `${printable(label)} {bar} {percentage}%`;
    // With `linewrap`, the terminal's settings are left alone, so that an interrupt cannot leave them changed.
    const options = { stream, format, barsize: 30, clearOnComplete: true, linewrap: true };
    const bar = new SingleBar(options, Presets.shades_classic);
    bar.start(100, 0);
    try {
      return await task((done, total) => bar.update(Math.min(100, (100 * done) / (total || 1))));
    } finally {
      bar.stop();
    }
  }
}
