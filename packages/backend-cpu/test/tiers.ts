import { configureCpu } from '@isotensor/backend-cpu';

/** The tiers that this machine can run. */
export function tiersHere() {
  const { tier: before } = configureCpu();
  const tiers = ['wasm', 'avx2', 'avx512'].filter((tier) => {
    try {
      return configureCpu({ tier });
    } catch {
      return false;
    }
  });
  configureCpu({ tier: before });
  return tiers;
}
