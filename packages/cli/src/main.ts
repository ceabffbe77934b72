import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { Command, CommanderError } from 'commander';
import { bench } from './commands/bench';
import type { Subcommand } from './commands/command';
import { compare } from './commands/compare';
import { doctor } from './commands/doctor';
import { inspect } from './commands/inspect';
import { run } from './commands/run';
import { EXIT, messageOf, UsageError } from './errors';
import type { CommonOptions } from './options';
import { type Streams, Terminal } from './report/terminal';
import { printableLines } from './report/text';

const SUBCOMMANDS: readonly Subcommand[] = [run, inspect, bench, compare, doctor];

const EXIT_CODES = `
Exit codes: ${EXIT.success} success, ${EXIT.failure} failure, ${EXIT.usage} wrong use, ${EXIT.disagreement} the backends disagree.`;

/** A file, or else a package that the current folder can reach. */
async function importModule(name: string): Promise<void> {
  try {
    const file = existsSync(name)
      ? path.resolve(name)
      : createRequire(path.resolve('index.js')).resolve(name);
    await import(pathToFileURL(file).href);
  } catch (cause) {
    throw new Error(`Cannot import ${name}: ${messageOf(cause).split('\nRequire stack')[0]}`, { cause });
  }
}

function createProgram({ stdout, stderr }: Streams): Command {
  const { version } = createRequire(__filename)('../package.json');
  return new Command('isotensor')
    .description('Runs TensorFlow and PaddlePaddle models as they are, on the CPU or a GPU.')
    .version(version)
    .addHelpText('after', EXIT_CODES)
    .showHelpAfterError('(--help shows the usage)')
    .exitOverride()
    .configureOutput({
      writeOut: (text) => stdout.write(text),
      writeErr: (text) => stderr.write(printableLines(text)),
    });
}

/** Runs the `isotensor` command on these arguments, and gives its exit code. */
export async function main(args: readonly string[], streams: Streams = process): Promise<number> {
  const [program, terminal] = [createProgram(streams), new Terminal(streams)];
  let exitCode = EXIT.success;
  for (const { name, summary, examples, declare, execute } of SUBCOMMANDS) {
    const command = program.command(name).description(summary).helpOption('-h, --help', 'show this text');
    declare(command);
    command.addHelpText(
      'after',
      ['\nExamples:', ...examples.map((line) => `  isotensor ${line}`)].join('\n'),
    );
    command.action(async () => {
      const options = command.opts<CommonOptions>();
      for (const module of options.import ?? []) await importModule(module);
      const report = await execute(options, terminal, command.args[0]);
      terminal.print(report, options.json ?? false);
      exitCode = report.exitCode ?? EXIT.success;
    });
  }
  try {
    await program.parseAsync(args, { from: 'user' });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.success : EXIT.usage;
    terminal.complain(messageOf(error));
    return error instanceof UsageError ? EXIT.usage : EXIT.failure;
  }
}
