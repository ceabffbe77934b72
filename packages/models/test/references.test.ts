// Real models against the outputs that their own frameworks computed for them.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import '@isotensor/backend-cpu';
import { checkReference, REFERENCE_CASES } from './reference-cases';

const root = path.join(__dirname, '../../..');
const cases = path.join(root, '../shared/models');
const places = { cases, packages: path.join(root, 'node_modules'), read: readFileSync };
const testShared = existsSync(cases) || process.env.REQUIRE_SHARED ? test : test.skip;

testShared.each(REFERENCE_CASES)('%s matches its reference in ../shared/models', (name) =>
  expect(checkReference('cpu', name, places)).resolves.toBeLessThanOrEqual(5e-3),
);
