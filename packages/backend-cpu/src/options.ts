import { settings } from './settings';
import { chooseTier, target } from './tier';

export type CpuTier = 'wasm' | 'avx2' | 'avx512';

export interface CpuOptions {
  /** How many threads share an op, the caller's among them. Results do not depend on it. */
  threads?: number;
  /** What kernels are compiled to. Asking for one that this machine cannot run throws. */
  tier?: CpuTier;
}

/**
 * Sets options of the CPU backend, at any time. They override the environment.
 * @returns all the options, as they now are.
 * @example configureCpu({ threads: 1 });
 */
export function configureCpu({ threads, tier }: CpuOptions = {}): Required<CpuOptions> {
  if (threads !== undefined) settings.threads = threads;
  if (tier !== undefined) chooseTier(tier, 'configureCpu: tier');
  return { threads: settings.threads, tier: target().tier };
}
