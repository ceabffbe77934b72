import { getOpDefinition } from '../../definition/op-registry';
import { defineFusedAttention } from './attention';
import { defineFusedElementwise, defineFusedReduction } from './chains';

export { canLink, canNest, isReduction, MAX_LINKS } from './links';
export type { Link } from './links';

/** The ops that only a compiler makes. Whoever makes them calls this, so that other apps are smaller. */
export function defineFusedOps(): void {
  if (getOpDefinition('FusedElementwise')) return;
  defineFusedElementwise();
  defineFusedReduction();
  defineFusedAttention();
}
