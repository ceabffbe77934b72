import type { Chromium, Tab } from '../../browser/chromium';
import type { Entry } from '../../browser/bundle';
import type { HostTensor } from '../host-tensor';
import type { Contestant } from '../race';
import type { Counts } from './api-counts';
import type { GpuStopwatch, Packed } from './page';

const PATIENCE_S = 300;
const SERVE = "import { serve } from './tools/src/bench/gpu/page';";

/** A library and one of its backends. */
export interface GpuEngine {
  readonly label: string;
  readonly packageName: string;
  readonly entry: Entry;
}

/** Ours, and then TensorFlow.js's of the same name, each with its default settings. */
export function gpuEngines(backend: string): [ours: GpuEngine, peer: GpuEngine] {
  const engine = (label: string, core: string, packageName: string, setUp = ''): GpuEngine => {
    const imports = `import * as tf from '${core}'; import '${packageName}'; ${SERVE}`;
    return {
      label,
      packageName,
      entry: { code: `${imports} ${setUp} export default serve(tf, '${backend}');` },
    };
  };
  // Without the flag, it refuses a software device.
  const allowSoftware = backend === 'webgl' ? "tf.env().set('SOFTWARE_WEBGL_ENABLED', true);" : '';
  return [
    engine(backend, '@isotensor/core', `@isotensor/backend-${backend}`),
    engine(
      `tfjs-${backend}`,
      '@tensorflow/tfjs-core',
      `@tensorflow/tfjs-backend-${backend}`,
      `tf.enableProdMode(); ${allowSoftware}`,
    ),
  ];
}

/** Ours, with each workload compiled. */
export function compiledGpuEngine(backend: string): GpuEngine {
  const packageName = `@isotensor/backend-${backend}`;
  const imports = `import * as tf from '@isotensor/core'; import { compile } from '@isotensor/graph';`;
  return {
    label: `compiled ${backend}`,
    packageName,
    entry: {
      code: `${imports} import '${packageName}'; ${SERVE} export default serve(tf, '${backend}', compile);`,
    },
  };
}

export function unpack({ shape, data }: Packed): HostTensor {
  return { shape, data: new Float32Array(Uint8Array.from(Buffer.from(data, 'base64')).buffer) };
}

/** An engine in a page of its own. After any failure, the next workload gets a fresh page. */
export class PageContestant implements Contestant {
  readonly label: string;
  /** Of a warm run of the last workload. */
  counts?: Counts;
  private tab?: Tab;

  constructor(
    private readonly chromium: Chromium,
    private readonly engine: GpuEngine,
  ) {
    this.label = engine.label;
  }

  async prepare(workload: string): Promise<HostTensor> {
    this.counts = undefined;
    return unpack(await this.call('prepare', workload));
  }

  round(): Promise<number> {
    return this.call('round');
  }

  async release(): Promise<void> {
    this.counts = await this.call('release');
  }

  async call<M extends keyof GpuStopwatch>(
    method: M,
    workload?: string,
  ): Promise<Awaited<ReturnType<GpuStopwatch[M]>>> {
    // Isolation makes the page's clock a fine one.
    this.tab ??= await this.chromium.open(this.engine.entry, { isolated: true });
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<never>((_, reject) => {
      timer = setTimeout(reject, PATIENCE_S * 1000, new Error(`no answer in ${PATIENCE_S} s`));
    });
    try {
      return await Promise.race([
        this.tab.call<Awaited<ReturnType<GpuStopwatch[M]>>>({ method, workload }),
        late,
      ]);
    } catch (error) {
      await this.close();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  async close(): Promise<void> {
    await this.tab?.close();
    this.tab = undefined;
  }
}
