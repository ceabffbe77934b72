import { fork } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import * as tf from '@isotensor/core';
import { runCommand } from '../command';
import { GPU_BACKENDS, moveToSoftwareIfNeeded } from '../software-gpus';
import { PARTS, runParts } from './run-parts';

const BACKENDS = ['cpu', ...GPU_BACKENDS];
const PART_NAMES = Object.keys(PARTS);
/** Beside the soak's own time. A process that takes longer is taken to hang. */
const MINUTES_OF_GRACE = 30;

const HELP = `Usage: npm run shake -- [BACKEND…] [options]

Treats each backend as weeks in a server would, one after the other, and checks results and memory.
The backends are ${BACKENDS.join(', ')}. A GPU backend that finds no device runs on a software one.

  --only PART    one of ${PART_NAMES.join(', ')}. It may be given again
  --seed N       a new one each time, unless given
  --minutes N    how long the soak lasts: 10, unless given
  --steps N      end the soak after this many steps instead
  --short        the form that CI runs`;

const OPTIONS = {
  only: { type: 'string', multiple: true },
  seed: { type: 'string', default: String(randomInt(1, 1e6)) },
  minutes: { type: 'string', default: '10' },
  steps: { type: 'string' },
  short: { type: 'boolean', default: false },
  help: { type: 'boolean', short: 'h' },
  /** The backend of a child process. */
  inside: { type: 'string' },
} as const;

function checkAmong(chosen: readonly string[], known: readonly string[]): void {
  const odd = chosen.find((name) => !known.includes(name));
  if (odd !== undefined) throw new Error(`'${odd}' is none of ${known.join(', ')}.`);
}

function positive(text: string, name: string): number {
  if (Number(text) > 0) return Number(text);
  throw new Error(`--${name} must be a number above 0, but is ${text}.`);
}

await runCommand(async (args) => {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  if (values.help) return console.log(HELP);
  const [backends, parts] = [positionals.length > 0 ? positionals : BACKENDS, values.only ?? PART_NAMES];
  checkAmong(backends, BACKENDS);
  checkAmong(parts, PART_NAMES);
  const setting = {
    backends,
    seed: positive(values.seed, 'seed'),
    isShort: values.short,
    minutes: positive(values.minutes, 'minutes'),
    steps: values.steps === undefined ? undefined : positive(values.steps, 'steps'),
  };
  if (values.inside) {
    process.on('disconnect', () => process.exit(1)).channel?.unref();
    if (!(await runParts(parts, { ...setting, backend: values.inside }))) process.exit(1);
    return;
  }

  const script = fileURLToPath(import.meta.url);
  await moveToSoftwareIfNeeded(tf.setBackend, backends, script, args);
  console.log(`Shaking ${backends.join(', ')} with the seed ${setting.seed}…`);
  // A process for each, so that its memory is its own, and so that a crash or a hang is seen.
  const shake = async (backend: string): Promise<string[]> => {
    const child = fork(script, [...args, '--seed', values.seed, '--inside', backend], {
      execArgv: [...process.execArgv, '--expose-gc'],
      timeout: Math.ceil(60_000 * (setting.minutes + MINUTES_OF_GRACE)),
      killSignal: 'SIGKILL',
    });
    const [status, signal] = await once(child, 'exit');
    return status === 0 ? [] : [`${backend} ended with ${signal ?? `status ${status}`}`];
  };
  // At full size each takes gigabytes, so only the short ones go together.
  const failures = setting.isShort ? (await Promise.all(backends.map(shake))).flat() : [];
  for (const backend of setting.isShort ? [] : backends) failures.push(...(await shake(backend)));
  if (failures.length > 0) throw new Error(`The shake failed: ${failures.join(', ')}.`);
  console.log('The shake passed.');
});
