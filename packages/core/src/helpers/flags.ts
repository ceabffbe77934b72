import { disableDebugMode, enableDebugMode } from '../inspect/debug-mode';

export type FlagValue = boolean | number | string;

export interface Environment {
  set(name: string, value: FlagValue): void;
  /** What the flag was last set to, if anything. */
  get(name: string): FlagValue | undefined;
}

const flags = new Map<string, FlagValue>();

const environment: Environment = {
  set(name, value) {
    flags.set(name, value);
    if (name === 'DEBUG') (value ? enableDebugMode : disableDebugMode)();
  },
  get: (name) => flags.get(name),
};

/**
 * The flags that code written for TensorFlow.js sets. `DEBUG` switches the debug mode. The others tune that
 * library's backends, and here they are kept but change nothing.
 * @example env().set('DEBUG', false);
 */
export function env(): Environment {
  return environment;
}
