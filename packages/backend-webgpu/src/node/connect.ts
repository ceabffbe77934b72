// In Node the device lives on a worker, so that this thread can block until a value is ready.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Words } from '@isotensor/kernels/gpu';
import { bindGroupsOf } from '../device/bind-groups';
import type { Connection, DeviceInfo } from '../device/commands';
import { describeDevice, openDevice } from '../device/open';
import { serve } from '../device/server';
import { turnsOf } from '../device/turns';
import { Channel } from './channel';
import type { Answer } from './protocol';
import { work } from './worker';

/** From this size on, a buffer is waited for, so that a refusal leaves the device and its tensors whole. */
const LARGE_BYTES = 1 << 24;
/** A loop that never reads could otherwise run ahead of the device until the host has no memory left. */
const MAX_BYTES_AHEAD = 1 << 28;
/** What a replay counts for, since the device has to encode all its dispatches. */
const REPLAY_BYTES = 1 << 18;

function dawnUrl(): string {
  // A bundler that writes an ES module leaves no `__filename`.
  const from = typeof __filename === 'string' ? __filename : join(process.argv[1] ?? process.cwd(), '_');
  try {
    return pathToFileURL(createRequire(from).resolve('webgpu')).href;
  } catch {
    throw new Error('In Node, WebGPU needs Dawn, which is not installed. Run: npm install webgpu');
  }
}

/** No kernel counts on zeros in shared memory. Of two options with one name, Dawn takes the last. */
const dawnOptions = (): string[] =>
  `enable-dawn-features=disable_workgroup_init;${process.env.ISOTENSOR_DAWN ?? ''}`
    .split(';')
    .filter(Boolean);

const PARTS = { openDevice, describeDevice, serve, bindGroupsOf, turnsOf };

// A bundler that keeps the names of functions wraps them in calls of `__name`.
const workerSource = (): string => `(setup) => {
  const __name = (named) => named;
  const loadDawn = () => import(${JSON.stringify(dawnUrl())});
  return (${work})(setup, { loadDawn, ${Object.entries(PARTS).map(([name, part]) => `${name}: ${part}`)} });
}`;

function fill(words: Words, answer: Answer): void {
  if (answer) new Int32Array(words.buffer, words.byteOffset, words.length).set(answer as Int32Array);
}

export async function connectToWorker(powerPreference: GPUPowerPreference): Promise<Connection> {
  const channel = new Channel(workerSource(), { powerPreference, dawnOptions: dawnOptions() });
  const info = (await channel.started) as DeviceInfo | undefined;
  if (!info) throw new Error(channel.failure);
  let bytesAhead = 0;

  function finishSync(): void {
    bytesAhead = 0;
    channel.askSync(['finish']);
  }

  function send(bytes: number): void {
    bytesAhead += bytes;
    if (bytesAhead > MAX_BYTES_AHEAD) finishSync();
    else channel.send();
  }

  return {
    info,
    get failure() {
      return channel.failure;
    },
    compile(...args) {
      channel.add(['compile', ...args]);
      send(0);
    },
    forget: (shader) => channel.add(['forget', shader]),
    create(buffer, bytes) {
      if (bytes >= LARGE_BYTES) return channel.askSync(['tryCreate', buffer, bytes]) === true;
      channel.add(['create', buffer, bytes]);
      return true;
    },
    destroy(buffer) {
      channel.add(['destroy', buffer]);
      send(0);
    },
    write(buffer, words) {
      const copy = words.slice();
      const bytes = copy.byteLength;
      channel.add(['write', buffer, copy], copy);
      // A small one travels with the batch that needs it.
      if (bytes > 1 << 12) send(bytes);
    },
    run(dispatches, args) {
      const copies = [dispatches.slice(), args.slice()];
      channel.add(['run', ...copies], ...copies);
      send(args.byteLength);
    },
    keep: (list, dispatches, args) => channel.add(['keep', list, dispatches.slice(), args.slice()]),
    replay(list, buffers) {
      channel.add(['replay', list, buffers]);
      send(REPLAY_BYTES);
    },
    discard(list) {
      channel.add(['discard', list]);
      send(0);
    },
    async read(buffer, words) {
      const sent = bytesAhead;
      fill(words, await channel.ask(['read', buffer, words.length]));
      bytesAhead = Math.max(bytesAhead - sent, 0);
    },
    readSync(buffer, words) {
      bytesAhead = 0;
      fill(words, channel.askSync(['read', buffer, words.length]));
    },
    finish: async () => void (await channel.ask(['finish'])),
    finishSync,
    close: () => channel.close(),
  };
}
