import { saveNpy } from '@isotensor/models';
import { useBackend } from '../backends';
import { inputSection, withInputs } from '../inputs/gather';
import { sourceName, withModel, withResults } from '../open-model';
import { backendOption, type RunningOptions, withRunningOptions } from '../options';
import { prepareFolder } from '../output-files';
import { describeValues, summarize, type TensorSummary } from '../report/tensor-summary';
import { formatShape, formatTime, table } from '../report/text';
import type { Subcommand } from './command';

interface Options extends RunningOptions {
  readonly backend: string;
  readonly outputDir?: string;
}

interface OutputSummary extends TensorSummary {
  readonly name: string;
  readonly file: string | undefined;
}

function outputLines(outputs: readonly OutputSummary[]): string[] {
  const heads = table(
    outputs.map(({ name, dtype, shape, file }) => [
      name,
      dtype,
      formatShape(shape),
      file ? `saved as ${file}` : '',
    ]),
  );
  return outputs.flatMap((output, i) => [heads[i], ...describeValues(output).map((line) => `      ${line}`)]);
}

export const run: Subcommand<Options> = {
  name: 'run',
  summary: 'run a model, and show or save its outputs',
  examples: [
    'run model.json --input image=image.npy --output-dir results',
    'run inference.pdmodel --input photo.jpg --size 640x480 --pixels imagenet',
  ],
  declare(command) {
    command
      .option('-o, --output-dir <folder>', 'save each output there, as a .npy file')
      .addOption(backendOption('where to compute').default('cpu'));
    withRunningOptions(command, false);
  },
  async execute(options, terminal, source) {
    const { backend, outputDir } = options;
    await useBackend(backend);
    return withModel(source, options, terminal, (model, loadMs) =>
      withInputs(model, options, false, async ({ tensors, summaries: inputs }) => {
        const start = performance.now();
        return withResults(model.run(tensors, options.output), async (results) => {
          const summaries = await Promise.all(results.map(([, tensor]) => summarize(tensor)));
          const runMs = performance.now() - start;
          const [names, inputFiles] = [
            results.map(([name]) => name),
            inputs.flatMap(({ file }) => file ?? []),
          ];
          const files = outputDir === undefined ? undefined : prepareFolder(outputDir, names, inputFiles);
          const outputs = names.map((name, i) => ({ name, ...summaries[i], file: files?.get(name) }));
          for (const [i, { file }] of outputs.entries()) if (file) await saveNpy(file, results[i][1]);
          return {
            data: { model: sourceName(source), backend, loadMs, runMs, inputs, outputs },
            lines: [
              `${sourceName(source)} on ${backend}: loaded in ${formatTime(loadMs)}, ran in ${formatTime(runMs)}`,
              ...inputSection(inputs),
              '',
              'Outputs',
              ...outputLines(outputs),
            ],
          };
        });
      }),
    );
  },
};
