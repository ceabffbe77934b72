import { existsSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { parseArgs } from 'node:util';
import { DEFAULT_RUNS } from '../case';
import { messageOf } from '../checks/failure';
import { renderHtml } from '../report/html';
import { renderMarkdown } from '../report/markdown';
import { joinShards } from '../report/shards';
import { renderText, replayOf } from '../report/text';
import { runConformance } from '../run';
import type { Report, RunOptions } from '../run';
import { DEFAULT_SEED, selectCases } from '../suite';
import { loadSubject, readExpectedFailures, readReports } from './files';
import { progressOn } from './progress';

export interface Launcher {
  /** What a user types, for the commands that are printed. */
  command?: string;
  /** Registers the backend that an argument stands for, and gives its name. */
  load?: (subject: string) => Promise<string>;
  /** Runs the suite on that backend, where that is not to happen in this process. */
  run?: (backend: string, options: RunOptions) => Promise<Report>;
}

const usage = (command: string): string => `Usage: ${command} SUBJECT.mjs… [options]

Tests a backend. SUBJECT.mjs registers it and default-exports its name. A file
that --json wrote may stand in for a subject, to put its results in one table.
The files of all the shards of a run count as one.

  --only TEXT       only the cases whose address starts with TEXT, such as
                    conv2d/ or add/edges; may be repeated
  --seed N|random   the same seed gives the same inputs (default ${DEFAULT_SEED})
  --runs N          inputs in each "values" case; the other kinds keep in
                    proportion (default ${DEFAULT_RUNS})
  --shard I/N       only the Ith of N shares of the ops
  --expected FILE   addresses, or their beginnings, of cases that may fail:
                    one on each line, with # before a comment
  --json            print the report as JSON (a list, for several subjects)
  --html FILE       write a page of ops by backends
  --markdown FILE   write that table as Markdown
  --list            print the addresses, and run nothing
  --help

Exit status: 0 if it conforms, 1 if not, 2 if the suite could not run.`;

const OPTIONS = {
  only: { type: 'string', multiple: true },
  seed: { type: 'string' },
  runs: { type: 'string' },
  shard: { type: 'string' },
  expected: { type: 'string' },
  json: { type: 'boolean' },
  html: { type: 'string' },
  markdown: { type: 'string' },
  list: { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
} as const;

function wholeNumber(flag: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (!/^-?\d+$/.test(text)) throw new Error(`--${flag} takes a whole number, not '${text}'.`);
  return Number(text);
}

function shardOf(text: string | undefined): [number, number] | undefined {
  if (text === undefined) return undefined;
  const [, index, count] = /^(\d+)\/(\d+)$/.exec(text) ?? [];
  if (!index) throw new Error(`--shard takes a share such as 1/4, not '${text}'.`);
  return [Number(index), Number(count)];
}

function quote(argument: string): string {
  return /^[\w./:=@-]+$/.test(argument) ? argument : `'${argument.replaceAll("'", "'\\''")}'`;
}

/** Resolves when the text has left, so that the process may end. */
function print(text: string): Promise<unknown> {
  return new Promise((resolve) => process.stdout.write(`${text}\n`, resolve));
}

async function execute(argv: string[], { command, load, run }: Required<Launcher>): Promise<boolean> {
  const { values: flags, positionals } = parseArgs({ args: argv, options: OPTIONS, allowPositionals: true });
  const options = {
    only: flags.only,
    seed: flags.seed === 'random' ? Math.floor(Math.random() * 2 ** 31) : wholeNumber('seed', flags.seed),
    runs: wholeNumber('runs', flags.runs),
    shard: shardOf(flags.shard),
    expectedFailures: flags.expected === undefined ? [] : readExpectedFailures(flags.expected),
  };
  if (flags.help || flags.list) {
    await print(
      flags.help
        ? usage(command)
        : selectCases(options)
            .map(({ address }) => address)
            .join('\n'),
    );
    return true;
  }
  if (positionals.length === 0) throw new Error(`Name a backend to test.\n\n${usage(command)}`);
  for (const file of [flags.html, flags.markdown]) {
    if (file !== undefined && !existsSync(dirname(file))) throw new Error(`There is no folder for ${file}.`);
  }
  // What a backend logs must not spoil the JSON.
  if (flags.json) console.log = console.info = console.debug = console.error;

  const parts: Report[] = [];
  for (const subject of positionals) {
    if (subject.endsWith('.json')) {
      parts.push(...readReports(subject));
      continue;
    }
    const backend = await load(subject);
    const report = await run(backend, {
      ...options,
      onProgress: progressOn(process.stderr, backend),
    });
    const own = `${command} ${quote(subject)}`;
    const cases = report.cases.map((each) =>
      each.status === 'passed' ? each : { ...each, replay: replayOf(own, report, each.address) },
    );
    parts.push({ ...report, cases });
    if (!flags.json) await print(renderText(report, own, options.expectedFailures));
  }
  const reports = joinShards(parts);
  if (flags.json) await print(JSON.stringify(reports.length === 1 ? reports[0] : reports, null, 2));
  if (flags.html) writeFileSync(flags.html, renderHtml(reports));
  if (flags.markdown)
    writeFileSync(flags.markdown, renderMarkdown(reports, [command, ...argv.map(quote)].join(' ')));
  return reports.every(({ ok }) => ok);
}

/** Runs the `isotensor-conformance` command on its arguments, and gives its exit status. */
export async function main(argv: string[], launcher: Launcher = {}): Promise<number> {
  try {
    const defaults = { command: 'npx isotensor-conformance', load: loadSubject, run: runConformance };
    return (await execute(argv, { ...defaults, ...launcher })) ? 0 : 1;
  } catch (error) {
    console.error(`isotensor-conformance: ${messageOf(error)}`);
    return 2;
  }
}
