import '@isotensor/backend-cpu';
import { findBackendFactory, setBackend } from '@isotensor/core';
import { messageOf, UsageError } from './errors';

/** The fastest first. Each is a package that the user may not have. */
export const GPU_BACKENDS = ['cuda', 'webgpu', 'webgl'];
export const BACKENDS = ['cpu', ...GPU_BACKENDS];

async function importBackend(name: string): Promise<void> {
  const specifier = `@isotensor/backend-${name}`;
  try {
    await import(specifier);
  } catch (cause) {
    const { code = '', message } = cause as NodeJS.ErrnoException;
    if (!code.endsWith('MODULE_NOT_FOUND') || !message.includes(`'${specifier}'`)) throw cause;
    throw new Error(`It is not installed. Run: npm install ${specifier}`, { cause });
  }
}

/** Makes a backend the active one, or tells why it does not start. */
export async function tryBackend(name: string): Promise<string | undefined> {
  if (!findBackendFactory(name) && !BACKENDS.includes(name)) {
    throw new UsageError(`There is no backend '${name}'. Choose from ${BACKENDS.join(', ')}.`);
  }
  // Core gives the reason only as a warning.
  const { warn } = console;
  const warnings: string[] = [];
  console.warn = (message) => warnings.push(String(message));
  try {
    if (!findBackendFactory(name)) await importBackend(name);
    if (await setBackend(name)) return undefined;
    return warnings.pop()?.replace(/^The backend '.*?' did not start: /, '') ?? 'It gave no reason.';
  } catch (error) {
    return messageOf(error);
  } finally {
    console.warn = warn;
    for (const message of warnings) warn(message);
  }
}

export async function useBackend(name: string): Promise<void> {
  const problem = await tryBackend(name);
  if (problem) throw new Error(`The backend '${name}' does not start. ${problem}`);
}
