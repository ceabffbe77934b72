import { ENV } from './environment';

const isQuiet = (): boolean => ENV.getBool('IS_TEST') || ENV.getBool('PROD');

/** As `console.warn`, but silent in tests and in production. */
export function warn(...message: unknown[]): void {
  if (!isQuiet()) console.warn(...message);
}

/** As `console.log`, but silent in tests and in production. */
export function log(...message: unknown[]): void {
  if (!isQuiet()) console.log(...message);
}
