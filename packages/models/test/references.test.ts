// Real models against the outputs that their own frameworks computed for them.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import '@isotensor/backend-cpu';
import { checkReference, REFERENCE_CASES } from './reference-cases';

const root = path.join(__dirname, '../../..');
const cases = path.join(root, '../shared/models');
const places = { cases, packages: path.join(root, 'node_modules'), read: readFileSync };
const testShared = existsSync(cases) || process.env.REQUIRE_SHARED ? test : test.skip;

testShared.each(REFERENCE_CASES)(
  '%s matches its reference in ../shared/models, at once and replayed',
  async (name) => {
    for (const runs of [1, 3])
      expect(await checkReference('cpu', name, places, runs)).toBeLessThanOrEqual(5e-3);
  },
);
