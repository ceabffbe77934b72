import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { root } from './repository';

export const GPU_BACKENDS = ['webgpu', 'webgl', 'cuda'];

/** Whether this process runs under tools/software-gpu. */
export const onSoftwareGpus = process.env.ISOTENSOR_SOFTWARE_GPU !== undefined;

/** If one of these registered backends finds no device, runs a script under tools/software-gpu, and ends as it does. */
export async function moveToSoftwareIfNeeded(
  setBackend: (name: string) => Promise<boolean>,
  backends: string[],
  script: string,
  args: string[],
): Promise<void> {
  if (onSoftwareGpus) return;
  for (const name of backends.filter((each) => GPU_BACKENDS.includes(each))) {
    if (await setBackend(name)) continue;
    console.error('So this run uses tools/software-gpu.');
    const command = [path.join(root, 'tools/software-gpu'), process.execPath, script, ...args];
    process.exit(spawnSync(process.execPath, command, { stdio: 'inherit' }).status ?? 2);
  }
}
