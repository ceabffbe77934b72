import { Tensor } from '@isotensor/core';

/**
 * Aliases install several copies of this package. Only the first to ask runs `make`, and all get its result.
 * That is kept on core rather than on `globalThis`, which outlives the modules that a test runner resets.
 */
export function once<Result>(name: string, make: () => Result): Result {
  const key = Symbol.for(`@isotensor/tfjs/${name}`);
  if (!(key in Tensor)) Object.defineProperty(Tensor, key, { value: make() });
  return Reflect.get(Tensor, key);
}
