import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';

/** The path of a file in an installed package, whether or not the package's `exports` list it. */
export function installedFile(packageName: string, file: string): string {
  const found = (createRequire(import.meta.url).resolve.paths(packageName) ?? [])
    .map((folder) => path.join(folder, packageName, file))
    .find((candidate) => existsSync(candidate));
  if (!found) throw new Error(`${packageName}/${file} is not installed. Run npm ci.`);
  return found;
}
