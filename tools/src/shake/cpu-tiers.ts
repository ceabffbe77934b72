import { configureCpu, type CpuTier } from '@isotensor/backend-cpu';

/** The tiers that this machine can run, the best last. The choice is left at that one. */
export function tiersHere(): CpuTier[] {
  return (['wasm', 'avx2', 'avx512'] as const).filter((tier) => {
    try {
      return configureCpu({ tier });
    } catch {
      return false;
    }
  });
}
