import { activate, DEFAULT_SEED, isExpected, runCase, selectCases } from './suite';
import type { ConformanceOptions } from './suite';

/** The globals of Jest, and of runners like it. */
interface TestRunner {
  describe(name: string, body: () => void): void;
  it(name: string, body: () => Promise<void>, timeout: number): void;
}

const TIMEOUT_MS = 600_000;

/**
 * Declares a Jest test for each case of the suite, named by its address.
 * @example describeConformance('cpu', { only: 'neg/values/' });
 */
export function describeConformance(backend: string, options: ConformanceOptions = {}): void {
  const { describe, it } = globalThis as unknown as TestRunner;
  describe(`conformance of ${backend}`, () => {
    for (const each of selectCases(options)) {
      const test = async (): Promise<void> => {
        await activate(backend);
        const fault = await runCase(each, options);
        if (!fault || isExpected(each.address, options)) return;
        const lines = [
          `${fault.status}: ${fault.message}`,
          fault.input,
          `seed: ${options.seed ?? DEFAULT_SEED}`,
        ];
        throw new Error(lines.filter(Boolean).join('\n'));
      };
      it(each.address, test, TIMEOUT_MS);
    }
  });
}
