import { execFile } from 'node:child_process';
import * as tf from '@isotensor/core';
import { BACKENDS, tryBackend } from '../backends';
import { EXIT, messageOf } from '../errors';
import { backendOption, type CommonOptions, withCommonOptions } from '../options';
import type { Advance } from '../report/terminal';
import type { Subcommand } from './command';

interface Options extends CommonOptions {
  readonly backend?: string;
}

interface Finding {
  readonly name: string;
  readonly works: boolean;
  /** What is wrong, and what to do about it. */
  readonly problem?: string;
  readonly device?: string;
  /** Whether it is a GPU that the CPU plays. */
  readonly isSoftware?: boolean;
}

const PATIENCE_SECONDS = 60;

async function checkSums(): Promise<string | undefined> {
  const square = [
    [1, 2],
    [3, 4],
  ];
  const sums = tf.tidy(() => tf.sum(tf.add(tf.matMul(square, square), 1), 1));
  const found = `${await sums.data().finally(() => sums.dispose())}`;
  return found === '19,39' ? undefined : `It starts, but computes [${found}] for [19,39]. Update the driver.`;
}

async function examine(name: string): Promise<Finding> {
  const problem = (await tryBackend(name)) ?? (await checkSums().catch(messageOf));
  if (problem) return { name, works: false, problem };
  const { deviceName, isSoftware = false } = tf.backend();
  return { name, works: true, device: deviceName, isSoftware };
}

/** In a process of its own, since a broken driver can end or hang one, and drivers can get in each other's way. */
function examineApart(name: string, modules: readonly string[] = []): Promise<Finding> {
  const args = ['doctor', '--json', `--backend=${name}`, ...modules.map((module) => `--import=${module}`)];
  const limits = { timeout: 1000 * PATIENCE_SECONDS, killSignal: 'SIGKILL' } as const;
  return new Promise((resolve) => {
    execFile(process.execPath, [process.argv[1], ...args], limits, (error, stdout, stderr) => {
      try {
        // A driver may print lines of its own first.
        resolve(JSON.parse(stdout.slice(stdout.search(/^\{$/m))).backends[0]);
      } catch {
        const what = error?.killed
          ? `It did not answer in ${PATIENCE_SECONDS} s.`
          : `It ended the process (${error?.signal ?? `exit code ${error?.code}`}).`;
        resolve({ name, works: false, problem: `${what} Update the driver. ${stderr.slice(-300)}`.trim() });
      }
    });
  });
}

async function examineAll({ import: modules }: Options, advance: Advance): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const name of BACKENDS) advance(findings.push(await examineApart(name, modules)), BACKENDS.length);
  return findings;
}

function findingLines({ name, works, problem = '', device, isSoftware }: Finding): string[] {
  const head = `${works ? '✓' : '✗'} ${name.padEnd(6)}  `;
  const software = isSoftware ? ', but in software, so cpu is faster' : '';
  const [first, ...rest] = works ? [`works${device ? ` on ${device}` : ''}${software}`] : problem.split('\n');
  return [head + first, ...rest.map((line) => ' '.repeat(head.length) + line)];
}

export const doctor: Subcommand<Options> = {
  name: 'doctor',
  summary: 'tell which backends work here, and what to do about the others',
  examples: ['doctor', 'doctor --backend cuda'],
  declare: (command) =>
    void withCommonOptions(command.addOption(backendOption('check only this one, and fail if it does'))),
  async execute(options, terminal) {
    const backends = options.backend
      ? [await examine(options.backend)]
      : await terminal.withProgress('Starting backends', (advance) => examineAll(options, advance));
    const system = { node: process.versions.node, platform: process.platform, arch: process.arch };
    return {
      data: { ...system, backends },
      lines: [
        `Node ${system.node} on ${system.platform} ${system.arch}`,
        '',
        ...backends.flatMap(findingLines),
      ],
      exitCode: backends.some(({ works }) => works) ? EXIT.success : EXIT.failure,
    };
  },
};
