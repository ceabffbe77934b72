import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { runCommand } from '../command';
import { SERVE, serveEngine } from './engine-process';
import { loadIsotensor } from './engines/table';
import { measureMemory } from './memory';
import { HELP, parseOptions } from './options';
import { faults, formatReport, reportAsJson } from './report';
import { measureSpeed } from './speed';

await runCommand(async (args) => {
  if (args[0] === SERVE) return serveEngine();
  const options = parseOptions(args);
  if (options.help) return console.log(HELP);

  if (options.memory) {
    const { text, isFlat } = await measureMemory(await loadIsotensor(options.threads));
    console.log(text);
    if (!isFlat) process.exitCode = 1;
    return;
  }

  const report = await measureSpeed(options, fileURLToPath(import.meta.url));
  console.log(`\n${formatReport(report)}`);
  if (options.json) writeFileSync(options.json, reportAsJson(report));
  if (faults(report.rows).length > 0) process.exitCode = 1;
});
