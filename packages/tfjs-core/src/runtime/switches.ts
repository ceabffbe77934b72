import { ENV } from './environment';
import type { Platform } from './platform';

/** The version of TensorFlow.js that this package stands in for. */
export const version_core = '4.22.0';

/** Silences the warnings that help during development. */
export function enableProdMode(): void {
  ENV.set('PROD', true);
}

/** Tells which op gave the first NaN. It slows every op. */
export function enableDebugMode(): void {
  ENV.set('DEBUG', true);
}

export function disableDeprecationWarnings(): void {
  ENV.set('DEPRECATION_WARNINGS_ENABLED', false);
  console.warn('Warnings of deprecation are now off.');
}

export function deprecationWarn(message: string): void {
  if (ENV.getBool('DEPRECATION_WARNINGS_ENABLED')) {
    console.warn(`${message} disableDeprecationWarnings() silences this.`);
  }
}

export function setPlatform(platformName: string, platform: Platform): void {
  ENV.setPlatform(platformName, platform);
}
