import type { DeviceContext } from '../device-context';
import type { Plan, Step } from '../plan';
import type { Frame } from '../run-plan';
import type { ConstantPool } from './constant-pool';
import { isConstantOf, isTraceable, Stretch } from './stretch';

const MAX_SIGNATURES = 16;
/** Where shapes never repeat, tracing does not pay. So after this many traces, only one run in some gets one. */
const MAX_CREDIT = 32;
const CREDIT_PER_RUN = 1 / 8;

/** The stretches that begin at one step. */
interface Site {
  /** The most recently used comes first. */
  readonly stretches: Stretch[];
  credit: number;
}

/** Steps from the first position up to the second. */
type Range = readonly [from: number, to: number];

/** The compiled stretches of one plan, and of the blocks that it runs. */
export class Stretches {
  private readonly sites = new Map<Step, Site>();

  constructor(private readonly pool: ConstantPool) {}

  /**
   * Runs as much of a plan from a step on as can be compiled.
   * @returns the steps that the executor must then run itself.
   */
  advance(plan: Plan, start: number, frame: Frame, device: DeviceContext): Range {
    const { scope } = frame;
    const step = plan.steps[start];
    if (!isTraceable(step, scope, (name) => (isConstantOf(plan, scope, name) ? 'constant' : 'input')))
      return [start, start + 1];
    const site = this.sites.get(step) ?? { stretches: [], credit: MAX_CREDIT };
    this.sites.set(step, site);
    const { stretches } = site;
    site.credit = Math.min(site.credit + CREDIT_PER_RUN, MAX_CREDIT);
    const found = stretches.findIndex((stretch) => stretch.fits(scope));
    const beyond = (end: number): number => Math.min(end + 1, plan.steps.length);
    try {
      if (found > 0) stretches.unshift(...stretches.splice(found, 1));
      else if (found < 0) {
        if (site.credit < 1) return [start, beyond(stretches[0]?.end ?? plan.steps.length)];
        site.credit--;
        stretches.unshift(new Stretch(plan, start, frame, device, this.pool));
        for (const stretch of stretches.splice(MAX_SIGNATURES)) stretch.dispose();
      }
      const [stretch] = stretches;
      if (stretch.end > start) stretch.run(frame);
      return [stretch.end, beyond(stretch.end)];
    } catch {
      // Step by step, the same fault comes again, and is told with the name of its node.
      return [start, plan.steps.length];
    }
  }

  dispose(): void {
    for (const { stretches } of this.sites.values()) for (const stretch of stretches) stretch.dispose();
    this.sites.clear();
  }
}
