// Which instruction set routines are compiled for.
import { settings } from './settings';
import type { Target } from './vector/target';
import { wasmTarget } from './wasm/target';

const TIERS = ['wasm', 'avx2', 'avx512'];

let chosen: Target | undefined;
let wasm: Target | undefined;
/** The machine-code targets, the best first, and why there are no more. */
let native: { readonly targets: Target[]; readonly limit: string } | undefined;

function findNative(): NonNullable<typeof native> {
  try {
    return (native ??= { targets: settings.nativeTargets(), limit: 'this processor lacks its instructions' });
  } catch (error) {
    return (native = { targets: [], limit: (error as Error).message.split('\n')[0] });
  }
}

/** `source` says who asked, for an error to name. */
export function chooseTier(tier: string, source: string): Target {
  if (!TIERS.includes(tier))
    throw new Error(`${source} is '${tier}', but must be one of ${TIERS.join(', ')}.`);
  if (tier === 'wasm') return (chosen = wasm ??= wasmTarget());
  const { targets, limit } = findNative();
  const found = targets.find((each) => each.tier === tier);
  if (!found) throw new Error(`${source} is '${tier}', which cannot run here: ${limit}.`);
  return (chosen = found);
}

export function target(): Target {
  if (chosen) return chosen;
  const asked = settings.environment.ISOTENSOR_CPU;
  return chooseTier(asked || (findNative().targets[0]?.tier ?? 'wasm'), 'ISOTENSOR_CPU');
}
