import { MAX_THREADS, type ThreadHost } from './threads/protocol';
import { webHost } from './threads/web-host';
import type { Target } from './vector/target';

/** More than this seldom pays in eager mode, and many of a large machine's cores are hyperthreads. */
const MAX_DEFAULT_THREADS = 8;

function checkedThreads(threads: unknown, source: string): number {
  const count = Number(threads);
  if (Number.isInteger(count) && count >= 1 && count <= MAX_THREADS) return count;
  throw new Error(`${source} must be a whole number from 1 to ${MAX_THREADS}, but is ${String(threads)}.`);
}

class Settings {
  host: ThreadHost = webHost;
  /** The targets beside WebAssembly. It throws if there is none. */
  nativeTargets: () => Target[] = () => {
    throw new Error('machine code needs Node');
  };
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
    this.chosenThreads ??= this.defaultThreads();
  }

  private defaultThreads(): number {
    const { ISOTENSOR_THREADS: asked } = this.environment;
    return asked
      ? checkedThreads(asked, 'ISOTENSOR_THREADS')
      : Math.min(this.host.cores, MAX_DEFAULT_THREADS);
  }
}

export const settings = new Settings();
