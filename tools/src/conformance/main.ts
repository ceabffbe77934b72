// Usage: npm run conformance -- BACKEND… [options]. Runs the conformance suite on our own backends.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { main } from '@isotensor/conformance/cli';
import * as tf from '@isotensor/core';
import '../backends';
import { root } from '../repository';
import { runConformanceInChromium } from './in-chromium';

const GPU_BACKENDS = ['webgpu', 'webgl', 'cuda'];
const OWN_FLAGS = ['--browser', '--isolated', '--worker', '--source'];
const HELP = `
Here, a subject is cpu, webgpu, webgl or cuda. A GPU backend that finds no device runs on a software one.

  --browser         run in Chromium
  --isolated        in Chromium, with cross-origin isolation
  --worker          in Chromium, in a Web Worker
  --source          in Chromium, on the packages' source and not their builds`;

const args = process.argv.slice(2);
const own = args.filter((each) => OWN_FLAGS.includes(each));
const rest = args.filter((each) => !OWN_FLAGS.includes(each));
const onSoftware = process.env.ISOTENSOR_SOFTWARE_GPU !== undefined;

async function moveToSoftwareIfNeeded(): Promise<void> {
  for (const name of rest.filter((each) => GPU_BACKENDS.includes(each))) {
    if (await tf.setBackend(name).catch(() => false)) continue;
    console.error(`'${name}' finds no device here, so this run uses tools/software-gpu.`);
    const again = [
      path.join(root, 'tools/software-gpu'),
      process.execPath,
      fileURLToPath(import.meta.url),
      ...args,
    ];
    process.exit(spawnSync(process.execPath, again, { stdio: 'inherit' }).status ?? 2);
  }
}

if (own.length === 0 && !onSoftware) await moveToSoftwareIfNeeded();

const place = {
  hardware: !onSoftware,
  isolated: own.includes('--isolated'),
  worker: own.includes('--worker'),
  packages: own.includes('--source') ? 'source' : 'built',
} as const;

const status = await main(rest, {
  command: ['npm run conformance --', ...own].join(' '),
  // The backends are registered by the imports above, so a subject is just a name.
  load: (name) => Promise.resolve(name),
  ...(own.length > 0 && {
    run: (backend, options) => runConformanceInChromium(backend, options, place),
  }),
});
if (rest.includes('--help') || rest.includes('-h')) console.log(HELP);
process.exit(status);
