// Notices an installation that cannot work: two copies of core, or a package of another version.
import { version } from '../../package.json';

declare const __filename: string | undefined;

/** On the global object, every copy that was loaded. On a tensor, the copy that made it. */
export const COPY = Symbol.for('isotensor.core');
export const thisCopy = { name: typeof __filename === 'string' ? `${version} at ${__filename}` : version };

const loaded = ((globalThis as { [COPY]?: (typeof thisCopy)[] })[COPY] ??= []);
const CURE = "Keep one version of every @isotensor package; 'npm ls @isotensor/core' tells who needs which.";

// Hot reloading and Jest's module registries load the same file again, which is no fault.
if (loaded.length > 0 && loaded.every(({ name }) => name !== thisCopy.name)) {
  console.warn(
    `Two copies of @isotensor/core are loaded, which share no tensors and no backends: ${loaded[0].name} and ${thisCopy.name}. ${CURE}`,
  );
}
loaded.push(thisCopy);

/** What to add to an error that a second copy would explain. */
export function hintOfCopies(): string {
  return loaded.length > 1 ? ` If you did, it went to another copy of @isotensor/core. ${CURE}` : '';
}

/** Describes a tensor that another copy made, and nothing else. */
export function describeForeignTensor(value: { [COPY]?: object }): string | undefined {
  if (value[COPY] && value[COPY] !== thisCopy) return `a tensor of another copy of @isotensor/core. ${CURE}`;
}

/** The build makes this the first thing that each of our packages does. So it never changes its signature. */
export function checkFit(name: string, itsVersion: string): void {
  if (itsVersion === version) return;
  throw new Error(
    `${name} ${itsVersion} does not fit @isotensor/core ${version}: they must have the same version. Run: npm install ${name}@${version}`,
  );
}
