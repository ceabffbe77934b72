import path from 'node:path';
import { parseArgs } from 'node:util';
import '@isotensor/backend-cpu';
import { readPhoto } from '@isotensor/cli/internal';
import { runCommand } from '../command';
import { annotate } from './annotate';
import { detect, type Findings } from './detector';
import { DEFAULT_PHOTO, detectorFile } from './files';
import { caption } from './labels';
import { writePng } from './write-png';

const OUTPUT = 'detections.png';

const HELP = `Usage: npm start [-- PHOTO]

Finds objects in a JPEG or PNG photo with the CenterNet detector, and writes ${OUTPUT}
into the current folder. Without a photo, it takes one of a cup of coffee.`;

function formatFindings({ detections, milliseconds: { load, firstRun, steadyRun } }: Findings): string {
  const width = Math.max(...detections.map((detection) => caption(detection).length));
  const lines = detections.map((detection) => {
    const { left, top, right, bottom } = detection.box;
    return `  ${caption(detection).padEnd(width)}  from (${left}, ${top}) to (${right}, ${bottom})`;
  });
  const ms = (time: number): string => `${Math.round(time)} ms`;
  return [
    lines.length > 0 ? 'CenterNet found:' : 'CenterNet found none of the 80 kinds of object that it knows.',
    ...lines,
    `Load ${ms(load)}, first run ${ms(firstRun)}, steady run ${ms(steadyRun)}, on the CPU.`,
  ].join('\n');
}

await runCommand(async (args) => {
  const options = { help: { type: 'boolean', short: 'h' } } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  if (values.help) return console.log(HELP);
  if (positionals.length > 1) {
    throw new Error(`Give one photo, not ${positionals.length}. A path with spaces needs quotes.`);
  }
  const [file = path.relative('.', DEFAULT_PHOTO)] = positionals;
  const photo = readPhoto(file);
  const output = path.resolve(OUTPUT);
  if (path.resolve(file) === output) throw new Error(`The result would overwrite ${file}. Rename it first.`);

  console.log(`Looking at ${file} (${photo.width}×${photo.height})…`);
  const findings = await detect(detectorFile(), photo);
  console.log(formatFindings(findings));
  writePng(output, annotate(photo, findings.detections));
  console.log(`Wrote ${output}`);
});
