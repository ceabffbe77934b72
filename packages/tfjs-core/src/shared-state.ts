/** Aliases can install several copies of this package. Whichever asks first makes the value, and all get it. */
export function sharedState<T>(name: string, make: () => T): T {
  const holder = globalThis as Record<symbol, unknown>;
  return (holder[Symbol.for(`isotensor.tfjs.${name}`)] ??= make()) as T;
}
