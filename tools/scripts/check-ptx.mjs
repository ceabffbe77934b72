// Usage: node tools/scripts/check-ptx.mjs FOLDER
// Has NVIDIA's ptxas assemble every module in a folder, and fails if one is refused or spills registers.
// The stand-in for the driver fills such a folder when ISOTENSOR_PTX_DIR names it.
import { execFile } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import path from 'node:path';
import { canUseNvidia, requireNvidia } from './gpus/nvidia.mjs';

const ARCHITECTURES = ['sm_80', 'sm_90'];
/** Starting ptxas costs more than a small kernel does, and a very large file slows it down. */
const KERNELS_IN_A_FILE = 50;
const REPORT = /Function properties for (\w+)\s+\d+ bytes stack frame, (\d+) bytes spill stores/g;

/** The modules, joined into a few files. Each kernel takes on the name of the file that it came from. */
function bundles(folder) {
  const byHeader = new Map();
  for (const file of readdirSync(folder).filter((name) => name.endsWith('.ptx'))) {
    const text = readFileSync(path.join(folder, file), 'utf8');
    const start = Math.max(text.indexOf('.visible .entry'), 0);
    const header = text.slice(0, start);
    if (!byHeader.has(header)) byHeader.set(header, []);
    const suffix = path.basename(file, '.ptx').replace(/\W/g, '_');
    byHeader.get(header).push(text.slice(start).replace(/\.entry \w+/, `$&_${suffix}`));
  }
  return [...byHeader].flatMap(([header, kernels]) =>
    Array.from({ length: Math.ceil(kernels.length / KERNELS_IN_A_FILE) }, (_, i) => {
      const some = kernels.slice(i * KERNELS_IN_A_FILE, (i + 1) * KERNELS_IN_A_FILE);
      return { text: header + some.join(''), count: some.length };
    }),
  );
}

/** Names the kernel in place of a line of the joined file. */
function locate(message, text) {
  return message.replace(/\S+, line (\d+);/g, (_, line) => {
    const before = text.split('\n').slice(0, Number(line));
    return `${before.findLast((each) => each.includes('.entry'))?.match(/\.entry (\w+)/)[1]}, at '${before.at(-1).trim()}':`;
  });
}

/** What is wrong with a bundle, on one architecture. */
async function problemsOf(ptxas, { text, count }, architecture, file) {
  writeFileSync(file, text);
  const args = [
    '--verbose',
    '--warning-as-error',
    '--gpu-name',
    architecture,
    '--output-file',
    `${file}.cubin`,
    file,
  ];
  const { error, log } = await new Promise((resolve) =>
    execFile(ptxas, args, (error, output, errors) => resolve({ error, log: output + errors })),
  );
  if (error) return [`${architecture}: ${locate(log || error.message, text)}`];
  const reports = [...log.matchAll(REPORT)];
  if (reports.length !== count)
    return [`${architecture}: ptxas told of ${reports.length} kernels, not ${count}`];
  return reports
    .filter(([, , bytes]) => bytes > 0)
    .map(([, name, bytes]) => `${architecture}: ${name} spills ${bytes} bytes`);
}

async function check(folder) {
  const ptxas = requireNvidia('ptxas');
  const all = bundles(folder);
  const jobs = all.flatMap((bundle) => ARCHITECTURES.map((architecture) => [bundle, architecture]));
  const problems = all.length > 0 ? [] : [`${folder} holds no PTX`];
  const scratch = mkdtempSync(path.join(tmpdir(), 'isotensor-ptx-'));
  const work = async (_, worker) => {
    while (jobs.length > 0)
      problems.push(...(await problemsOf(ptxas, ...jobs.pop(), path.join(scratch, `${worker}.ptx`))));
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work)).finally(() =>
    rmSync(scratch, { recursive: true }),
  );
  const kernels = all.reduce((sum, { count }) => sum + count, 0);
  console.log(
    problems.join('\n') ||
      `ptxas assembled ${kernels} kernels for ${ARCHITECTURES.join(' and ')}, with no spills.`,
  );
  return problems.length === 0;
}

const [folder] = process.argv.slice(2);
if (!folder) {
  console.error('Usage: node tools/scripts/check-ptx.mjs FOLDER');
  process.exitCode = 2;
} else if (canUseNvidia('ptxas') && !(await check(folder))) process.exitCode = 1;
