/** What one part of the shake is told. */
export interface Setting {
  readonly backend: string;
  /** All the backends that are being shaken. */
  readonly backends: readonly string[];
  readonly seed: number;
  /** Whether this is the short form. */
  readonly isShort: boolean;
  /** The soak ends after this many steps if they are given, and otherwise by the clock. */
  readonly steps: number | undefined;
  readonly minutes: number;
}

/** It throws at the first fault, and otherwise says what it did. */
export type Part = (setting: Setting) => Promise<string>;

/** Runs `body`, and adds to its error where it happened. */
export async function during<T>(what: string, body: () => T | Promise<T>): Promise<T> {
  try {
    return await body();
  } catch (error) {
    throw new Error(`${what}: ${(error as Error).message}`, { cause: error });
  }
}
