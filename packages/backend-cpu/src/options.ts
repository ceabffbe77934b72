import type { ThreadHost } from './threads/protocol';
import { webHost } from './threads/web-host';

export interface CpuOptions {
  /** How many threads share an op, the caller's among them. Results do not depend on it. */
  threads?: number;
}

/** More than this seldom pays in eager mode, and many of a large machine's cores are hyperthreads. */
const MAX_DEFAULT_THREADS = 8;
const MAX_THREADS = 256;

function checkedThreads(threads: unknown, source: string): number {
  const count = Number(threads);
  if (Number.isInteger(count) && count >= 1 && count <= MAX_THREADS) return count;
  throw new Error(`${source} must be a whole number from 1 to ${MAX_THREADS}, but is ${String(threads)}.`);
}

/** @internal */
class Settings {
  host: ThreadHost = webHost;
  environment: Record<string, string | undefined> = {};
  private chosenThreads: number | undefined;

  get threads(): number {
    return (this.chosenThreads ??= this.defaultThreads());
  }

  set threads(count: number) {
    this.chosenThreads = checkedThreads(count, 'configureCpu: threads');
  }

  /** Throws now, when the backend starts, if the environment asks for something that it cannot give. */
  check(): void {
    const { ISOTENSOR_CPU: tier } = this.environment;
    if (tier && tier !== 'wasm') throw new Error(`ISOTENSOR_CPU is '${tier}', but the only tier is 'wasm'.`);
    this.chosenThreads ??= this.defaultThreads();
  }

  private defaultThreads(): number {
    const { ISOTENSOR_THREADS: asked } = this.environment;
    return asked
      ? checkedThreads(asked, 'ISOTENSOR_THREADS')
      : Math.min(this.host.cores, MAX_DEFAULT_THREADS);
  }
}

/** @internal Its type would make users of Node load the DOM library. */
export const settings = new Settings();

/**
 * Sets options of the CPU backend, at any time. They override the environment.
 * @example configureCpu({ threads: 1 });
 */
export function configureCpu({ threads }: CpuOptions): void {
  if (threads !== undefined) settings.threads = threads;
}
