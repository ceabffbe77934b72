import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Kernel } from '../machine/kernel';
import { parsePtx } from '../ptx/parse';
import { PtxError } from '../ptx/syntax';
import type { Settings } from '../settings';
import { translateKernel } from '../translate/kernel';
import { refuse } from './results';

/** The first version of PTX that knows a target. */
const firstVersions: Record<number, number | undefined> = { 70: 60, 75: 63, 80: 70, 86: 71, 89: 78, 90: 78 };

/** CUDA 11.0 came with PTX 7.0, and the numbers have risen together since, give or take a minor version. */
function newestPtx(driverVersion: number): number {
  return 10 * (Math.floor(driverVersion / 1000) - 4) + Math.floor((driverVersion % 1000) / 10);
}

function keepCopy(ptx: string, folder: string): void {
  mkdirSync(folder, { recursive: true });
  writeFileSync(path.join(folder, `${createHash('sha256').update(ptx).digest('hex').slice(0, 16)}.ptx`), ptx);
}

/** The kernels of a module, if this driver and device would take it. */
export function loadModule(ptx: string, { ptxFolder, driverVersion, computeCapability }: Settings): Kernel[] {
  if (ptxFolder) keepCopy(ptx, ptxFolder);
  try {
    const module = parsePtx(ptx);
    const { version, target, entries } = module;
    if (version > newestPtx(driverVersion)) refuse('UNSUPPORTED_PTX_VERSION');
    if (version < (firstVersions[target] ?? Infinity))
      throw new PtxError(1, `PTX ${version / 10} has no target sm_${target}`);
    if (target > computeCapability)
      throw new PtxError(1, `sm_${target} is beyond this sm_${computeCapability}`);
    const twice = entries.find((entry) => entries.find(({ name }) => name === entry.name) !== entry);
    if (twice) throw new PtxError(twice.line, `${twice.name} is defined twice`);
    return entries.map((entry) => translateKernel(module, entry));
  } catch (thrown) {
    if (thrown instanceof PtxError) refuse('INVALID_PTX', thrown.message);
    throw thrown;
  }
}
