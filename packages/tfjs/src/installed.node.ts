import { createRequire } from 'node:module';
import { join } from 'node:path';

/** Whether a package can be found from here. It is not loaded. */
export function isInstalled(name: string): boolean {
  // An app that is bundled as an ES module has no `__filename`.
  const from = typeof __filename === 'string' ? __filename : join(process.cwd(), 'index.js');
  try {
    return Boolean(createRequire(from).resolve(name));
  } catch {
    return false;
  }
}
