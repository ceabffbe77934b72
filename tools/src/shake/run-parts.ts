import * as tf from '@isotensor/core';
import '../backends';
import { leavingNothing } from './gauges';
import { huge } from './parts/huge';
import { overlap } from './parts/overlap';
import { refusal } from './parts/refusal';
import { server } from './parts/server';
import { soak } from './parts/soak';
import { switching } from './parts/switching';
import { workers } from './parts/workers';
import type { Part, Setting } from './setting';
import { shrinkCudaStandIn } from './small-devices';

/** The soak comes first, since a heap that the others have grown would hide a leak. */
export const PARTS: Record<string, Part> = { soak, overlap, workers, server, huge, refusal, switching };
const ONLY_ON_CPU = [workers, server, huge];

/** Runs parts on one backend, in this process, until one of them fails. */
export async function runParts(names: readonly string[], setting: Setting): Promise<boolean> {
  const { backend, backends, seed, isShort } = setting;
  shrinkCudaStandIn();
  if (!(await tf.setBackend(backend))) return false;
  for (const [name, part] of Object.entries(PARTS)) {
    if (!names.includes(name) || (backend !== 'cpu' && ONLY_ON_CPU.includes(part))) continue;
    const began = performance.now();
    try {
      const [summary, ...details] = (await leavingNothing(() => part(setting))).split('\n');
      const seconds = ((performance.now() - began) / 1000).toFixed(1);
      console.log([`${backend} ${name}: passed in ${seconds} s, ${summary}`, ...details].join('\n'));
    } catch (error) {
      const steps = /^step (\d+)/.exec((error as Error).message)?.[1];
      const subjects = name === 'switching' ? backends : [backend];
      const flags = [`--only ${name} --seed ${seed}`, isShort && '--short', steps && `--steps ${steps}`];
      console.log(`${backend} ${name}: FAILED`, error);
      console.log(`To run it again: npm run shake -- ${[...subjects, ...flags].filter(Boolean).join(' ')}`);
      return false;
    }
  }
  return true;
}
