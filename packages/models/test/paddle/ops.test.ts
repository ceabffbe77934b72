import { readFileSync } from 'node:fs';
import path from 'node:path';
import { paddleRows } from '../../src/paddle/ops';
import { detectionCases } from './detection-cases';
import { elementwiseCases } from './elementwise-cases';
import { layerCases } from './layer-cases';
import { movementCases } from './movement-cases';

const cases = [...elementwiseCases, ...layerCases, ...movementCases, ...detectionCases];

for (const { title, body } of cases) test(title, body);

test('every row has a case, and no op has two rows', () => {
  expect(paddleRows.map(({ type }) => type).sort()).toEqual(
    [...new Set(cases.map(({ type }) => type))].sort(),
  );
});

test('the manual lists the ops that have a row, and no others', () => {
  const page = readFileSync(path.join(__dirname, '../../../../docs/models.md'), 'utf8');
  const [, list] = /^### Paddle's ops\n([^#]*)/m.exec(page);
  const listed = [...list.matchAll(/`(\w+)`/g)].map(([, type]) => type);
  expect(listed.sort()).toEqual(paddleRows.map(({ type }) => type).sort());
});
