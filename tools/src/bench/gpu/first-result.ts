// From a page that has just been opened to a model's first result.
import { Chromium } from '../../browser/chromium';
import type { LaunchOptions } from '../../browser/launch';
import type { HostTensor } from '../host-tensor';
import type { Contestant } from '../race';
import type { Counts } from './api-counts';
import { type GpuEngine, PageContestant, unpack } from './contestant';

export const FIRST_RESULT_WORKLOAD = 'MobileNetV2';

/** Each of its rounds is in a Chromium of its own, since the pages of one share compiled shaders. */
export class ColdContestant implements Contestant {
  readonly label: string;
  counts?: Counts;
  private unreported?: number;

  constructor(
    private readonly engine: GpuEngine,
    private readonly launch: LaunchOptions,
  ) {
    this.label = engine.label;
  }

  /** This run is as cold as any, so it counts as the first round. */
  async prepare(): Promise<HostTensor> {
    const chromium = await Chromium.launch(this.launch);
    try {
      const page = new PageContestant(chromium, this.engine);
      const { milliseconds, counts, result } = await page.call('firstResult', FIRST_RESULT_WORKLOAD);
      [this.unreported, this.counts] = [milliseconds, counts];
      return unpack(result);
    } finally {
      await chromium.close();
    }
  }

  async round(): Promise<number> {
    if (this.unreported === undefined) await this.prepare();
    const milliseconds = this.unreported ?? NaN;
    this.unreported = undefined;
    return milliseconds;
  }

  async release(): Promise<void> {}
}
