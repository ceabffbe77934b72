// Usage: npm run conformance -- BACKEND… [options]. Runs the conformance suite on our own backends.
import { fileURLToPath } from 'node:url';
import { main } from '@isotensor/conformance/cli';
import * as tf from '@isotensor/core';
import '../backends';
import { moveToSoftwareIfNeeded, onSoftwareGpus } from '../software-gpus';
import { runConformanceInChromium } from './in-chromium';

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

if (own.length === 0) await moveToSoftwareIfNeeded(tf.setBackend, rest, fileURLToPath(import.meta.url), args);

const place = {
  hardware: !onSoftwareGpus,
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
