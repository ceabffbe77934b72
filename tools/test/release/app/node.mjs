import { once } from 'node:events';
import { createRequire } from 'node:module';
import { isMainThread, parentPort, Worker } from 'node:worker_threads';

const require = createRequire(import.meta.url);
// The backend that is required must serve the core that is imported.
require('@isotensor/backend-cpu');
const { compute } = await import('./compute.mjs');

if (isMainThread) {
  const main = compute();
  const [worker] = await once(new Worker(new URL(import.meta.url)), 'message');
  const differing = [];
  for (const entry of require('./entries.json')) {
    const [imported, required] = [await import(entry), require(entry)];
    for (const name of Object.keys({ ...imported, ...required }))
      if (name !== 'default' && imported[name] !== required[name]) differing.push(`${entry} ${name}`);
  }
  console.log(`${parseInt(process.versions.node)} differing: [${differing}] main: ${main} worker: ${worker}`);
} else parentPort.postMessage(compute());
