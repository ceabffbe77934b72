import { inspectModel, type ModelTensorInfo } from '@isotensor/models';
import { useBackend } from '../backends';
import { loadOptions, sourceName } from '../open-model';
import { backendOption, type ModelOptions, withModelOptions } from '../options';
import { counted, formatBytes, formatShape, section } from '../report/text';
import type { Subcommand } from './command';

interface Options extends ModelOptions {
  readonly backend?: string;
}

function portRows(ports: readonly ModelTensorInfo[]): string[][] {
  return ports.map(({ name, dtype, shape }) => [name, dtype ?? 'any dtype', formatShape(shape)]);
}

export const inspect: Subcommand<Options> = {
  name: 'inspect',
  summary: "show a model's inputs, outputs, size and ops, and those that cannot run",
  examples: ['inspect model.json', 'inspect saved_model --signature predict --json'],
  declare(command) {
    withModelOptions(
      command.addOption(backendOption('also check that this one starts (all have the same ops)')),
    );
  },
  async execute(options, terminal, source) {
    if (options.backend) await useBackend(options.backend);
    let fileBytes = 0;
    const summary = await terminal.withProgress('Reading', (advance) =>
      inspectModel(
        source,
        loadOptions(options, (loaded, total) => advance((fileBytes = loaded), total)),
      ),
    );
    const { format, inputs, outputs, weights, ops, unsupported } = summary;
    const counts = Object.entries(ops);
    const nodes = counts.reduce((total, [, count]) => total + count, 0);
    const refusals = unsupported.map(({ op, reason, nodes }) => [
      op,
      counted(nodes.length, 'node'),
      `${reason} (${nodes[0]})`,
    ]);
    return {
      data: { model: sourceName(source), fileBytes, ...summary },
      lines: [
        `${sourceName(source)}: a ${format} of ${formatBytes(fileBytes)}`,
        `${counted(weights.elements, 'weight')} in ${counted(weights.count, 'tensor')}, ${formatBytes(weights.bytes)} in memory`,
        ...section('Inputs', portRows(inputs)),
        ...section('Outputs', portRows(outputs)),
        ...section(
          `Ops (${counted(nodes, 'node')} of ${counted(counts.length, 'type')})`,
          counts.map(([op, count]) => [count.toLocaleString('en'), op]),
        ),
        ...(refusals.length > 0
          ? section('Unsupported, so the model cannot run', refusals)
          : ['', 'All ops are supported.']),
      ],
    };
  },
};
