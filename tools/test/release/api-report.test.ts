import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { apiReports } from '../../src/api/report';
import { root } from '../built';

const reports = apiReports();

test.each([...reports.keys()])('%s is what the package exports', (name) => {
  const file = path.join(root, name);
  try {
    expect(reports.get(name)).toBe(existsSync(file) ? readFileSync(file, 'utf8') : '');
  } catch (error) {
    const advice = `The public API has changed. If that is meant, run npm run api and commit ${name}.`;
    throw new Error(`${advice}\n\n${error.message}`, { cause: error });
  }
});

test('a report holds signatures, methods, namespaces and the types that they mention', () => {
  const core = reports.get('packages/core/api.txt');
  expect(core).toContain('\nfunction setBackend(name: string): Promise<boolean>;\n');
  expect(core).toContain('\n  throwIfDisposed(): void;\n');
  expect(core).toMatch(/^train\.adam = /m);
  expect(core.split('// Not exported')[1]).toContain('\ntype BackendFactory = ');
});
