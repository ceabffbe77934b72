import { describeForeignTensor } from './installation';

/** The outermost op that is running. Errors carry its name, since that is the call that the user wrote. */
export const running: { op: string | undefined } = { op: undefined };

/** Throws an error that names the op that is running. */
export function fail(message: string): never {
  throw new Error(running.op === undefined ? message : `${running.op}: ${message}`);
}

/** A short description of any value, for the "but found" part of an error. */
export function describeValue(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'function') return 'a function';
  if (Array.isArray(value)) {
    const items = value.slice(0, 12).map((item) => (item === value ? '…' : describeValue(item)));
    return `[${items}${value.length > 12 ? ',…' : ''}]`;
  }
  if (typeof value !== 'object' || value === null) return String(value);
  return describeForeignTensor(value) ?? `an object (${value.constructor?.name ?? 'plain'})`;
}

/** For the functions that are no ops, and so name themselves. */
export function checkFunction(caller: string, f: unknown): void {
  if (typeof f !== 'function')
    throw new Error(`${caller}: expected a function, but found ${describeValue(f)}`);
}
