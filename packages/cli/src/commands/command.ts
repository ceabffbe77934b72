import type { Command } from 'commander';
import type { CommonOptions } from '../options';
import type { Report, Terminal } from '../report/terminal';

export interface Subcommand<Options extends CommonOptions = CommonOptions> {
  readonly name: string;
  readonly summary: string;
  readonly examples: readonly string[];
  declare(command: Command): void;
  /** @param model its argument, if it takes one. */
  execute(options: Options, terminal: Terminal, model: string): Promise<Report>;
}
