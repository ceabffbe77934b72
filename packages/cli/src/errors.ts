import { readFileSync, statSync } from 'node:fs';
import { getSystemErrorMap } from 'node:util';

export const EXIT = { success: 0, failure: 1, usage: 2, disagreement: 3 };

/** The command line is at fault, and not a file or a backend. */
export class UsageError extends Error {}

export function messageOf(thrown: unknown): string {
  const { syscall, errno, message } = (thrown ?? {}) as NodeJS.ErrnoException;
  const plainWords = syscall && errno ? getSystemErrorMap().get(errno)?.[1] : undefined;
  // Which of the library's functions failed is nothing to somebody who did not call it.
  return (
    plainWords ?? String(message ?? thrown).replace(/^(loadModel|inspectModel|run|decodeNpy|saveNpy): /, '')
  );
}

/** Runs `action`, and lets what it throws say what was being done. */
export function explaining<T>(failure: string, action: () => T): T {
  try {
    return action();
  } catch (cause) {
    throw new Error(`${failure}: ${messageOf(cause)}`, { cause });
  }
}

/** `-` is the standard input. */
export function readFile(file: string): Buffer {
  return explaining(`Cannot read ${file}`, () => {
    const kind = file === '-' ? undefined : statSync(file);
    if (kind?.isCharacterDevice() || kind?.isBlockDevice()) throw new Error('it is a device');
    return readFileSync(file === '-' ? 0 : file);
  });
}
