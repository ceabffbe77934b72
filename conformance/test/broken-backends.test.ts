/** @seconds 75 */
import '@isotensor/backend-cpu';
import { activate, runCase, selectCases } from '../src/suite';
import { elementwiseFaults } from './faults/elementwise';
import { structuredFaults } from './faults/structured';
import { install } from './faults/tamper';

beforeAll(() => activate('cpu'));

// Each fault meets the cases of its op, at the default settings, until one fails.
describe('the suite catches a backend whose', () => {
  test.each([...elementwiseFaults, ...structuredFaults])('$kernel: $name', async (fault) => {
    const restore = install(fault);
    let found;
    try {
      for (const each of selectCases({ only: `${fault.op}/` })) found ??= await runCase(each, {});
    } finally {
      restore();
    }
    expect(found?.status).toBe('wrong');
    // A mistake in the fault's own code would be caught too, and prove nothing.
    if (!fault.name.startsWith('fails')) expect(found.message).not.toMatch(/^Threw/);
  });
});
