import { isBrowser } from '../helpers/device';
import { registerFlags } from './flags';
import { type Platform, standardPlatform } from './platform';
import { sharedState } from '../shared-state';

export type FlagValue = number | boolean | string;
export type Flags = Record<string, FlagValue>;

export interface FlagRegistryEntry {
  evaluationFn: () => FlagValue | Promise<FlagValue>;
  setHook?: (value: FlagValue) => void;
}

function parseFlag(text: string): FlagValue {
  if (/^(true|false)$/i.test(text)) return text.toLowerCase() === 'true';
  return String(Number(text)) === text ? Number(text) : text;
}

/** Named switches, each worked out when it is first read, and the platform. */
export class Environment {
  /** The flags that have been read or set. */
  flags: Flags = {};
  readonly flagRegistry: Record<string, FlagRegistryEntry> = {};
  /** What the page's address asks for, as in `?tfjsflags=DEBUG:true,PROD:false`. */
  urlFlags: Flags = {};
  platformName = isBrowser() ? 'browser' : 'node';
  platform: Platform = standardPlatform;
  getQueryParams = (query: string): Record<string, string> => Object.fromEntries(new URLSearchParams(query));

  constructor(public global: typeof globalThis) {
    this.readAddress();
  }

  get features(): Flags {
    return this.flags;
  }

  setPlatform(platformName: string, platform: Platform): void {
    Object.assign(this, { platformName, platform });
  }

  /** @param setHook is called whenever the flag is set. */
  registerFlag(
    name: string,
    evaluationFn: FlagRegistryEntry['evaluationFn'],
    setHook?: FlagRegistryEntry['setHook'],
  ): void {
    this.flagRegistry[name] = { evaluationFn, setHook };
    if (Object.hasOwn(this.urlFlags, name)) this.set(name, this.urlFlags[name]);
  }

  get(name: string): FlagValue {
    if (Object.hasOwn(this.flags, name)) return this.flags[name];
    const value = this.entry(name).evaluationFn();
    if (typeof value === 'object' && value !== null) {
      throw new Error(`The flag '${name}' takes a while to work out. Await getAsync('${name}').`);
    }
    return (this.flags[name] = value);
  }

  async getAsync(name: string): Promise<FlagValue> {
    if (!Object.hasOwn(this.flags, name)) this.flags[name] = await this.entry(name).evaluationFn();
    return this.flags[name];
  }

  getBool(name: string): boolean {
    return this.get(name) as boolean;
  }

  getNumber(name: string): number {
    return this.get(name) as number;
  }

  getString(name: string): string {
    return this.get(name) as string;
  }

  getFlags(): Flags {
    return this.flags;
  }

  set(name: string, value: FlagValue): void {
    const { setHook } = this.entry(name);
    this.flags[name] = value;
    setHook?.(value);
  }

  /** Forgets all values but these. */
  setFlags(flags: Flags): void {
    const wasDebugging = this.flags.DEBUG === true;
    this.flags = { ...flags };
    if (wasDebugging !== (flags.DEBUG === true)) this.flagRegistry.DEBUG?.setHook?.(!wasDebugging);
  }

  reset(): void {
    this.setFlags({});
    this.readAddress();
  }

  private entry(name: string): FlagRegistryEntry {
    if (Object.hasOwn(this.flagRegistry, name)) return this.flagRegistry[name];
    throw new Error(`There is no flag '${name}'. Declare it with env().registerFlag first.`);
  }

  private readAddress(): void {
    const { tfjsflags } = this.getQueryParams(this.global?.location?.search ?? '');
    const pairs = tfjsflags?.split(',').map((pair) => pair.split(':')) ?? [];
    this.urlFlags = Object.fromEntries(pairs.map(([name, text = '']) => [name, parseFlag(text)]));
  }
}

export const ENV: Environment = sharedState('environment', () => {
  const environment = new Environment(globalThis);
  registerFlags(environment);
  return environment;
});

/** The flags and the platform. */
export function env(): Environment {
  return ENV;
}
