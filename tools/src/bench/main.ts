import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { runCommand } from '../command';
import { moveToSoftwareIfNeeded } from '../software-gpus';
import { drawChart } from './chart';
import { SERVE, serveEngine } from './engine-process';
import { engines, loadIsotensor } from './engines/table';
import { measureGpuSpeed } from './gpu/speed';
import { measureGrowth } from './growth';
import { measureMemory } from './memory';
import { HELP, type Options, parseOptions } from './options';
import { faults, formatReport, type Report, reportsAsJson, rowsOf } from './report';
import { measureSpeed } from './speed';
import { measureStartUp } from './startup/measure';
import { Stopwatch } from './stopwatch';
import { tenfold, trainings, workloads } from './workloads/catalogue';
import { trainedModels } from './workloads/trained';

const script = fileURLToPath(import.meta.url);

async function checkMemory({ backends, threads }: Options, args: string[]): Promise<void> {
  const tf = await loadIsotensor(threads, backends);
  await moveToSoftwareIfNeeded(tf.setBackend, backends, script, args);
  for (const backend of backends) {
    const { text, isFlat } = await measureMemory(tf, backend);
    console.log(`${text}\n`);
    if (!isFlat) process.exitCode = 1;
  }
  if (!backends.includes('cpu')) return;
  const { text, isWithinLimit } = await (await import('./peak-memory')).measurePeakMemory();
  console.log(text);
  if (!isWithinLimit) process.exitCode = 1;
}

async function checkSpeed(options: Options): Promise<void> {
  const reports: Record<string, Report> = {};
  for (const backend of options.backends) {
    const report =
      backend === 'cpu' ? await measureSpeed(options, script) : await measureGpuSpeed(backend, options);
    reports[backend] = report;
    console.log(`\n## ${backend}\n\n${formatReport(report)}`);
    if (options.json) writeFileSync(options.json, reportsAsJson(reports));
    if (options.chart && backend === 'cpu') writeFileSync(options.chart, drawChart(report, options.peers));
    if (faults(rowsOf(report)).length > 0) process.exitCode = 1;
  }
}

await runCommand(async (args) => {
  if (args[0] === SERVE)
    return serveEngine(new Stopwatch(engines, { ...workloads, ...tenfold, ...trainings, ...trainedModels }));
  const options = parseOptions(args);
  if (options.help) return console.log(HELP);
  if (options.tenfold) return console.log(await measureGrowth(options, script));
  if (options.startup) return console.log(measureStartUp(options));
  return options.memory ? checkMemory(options, args) : checkSpeed(options);
});
