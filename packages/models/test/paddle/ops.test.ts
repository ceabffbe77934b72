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
