import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { opCategories } from '@isotensor/models';

test('every op that @tensorflow/tfjs-converter runs has a row', () => {
  const folder = path.join(__dirname, '../../../../node_modules/@tensorflow/tfjs-converter/dist/operations');
  const read = (file) => readFileSync(path.join(folder, file), 'utf8');
  // It ships a list for decision forests too, which its mapper leaves out.
  const lists = readdirSync(path.join(folder, 'op_list')).filter(
    (file) => file.endsWith('.js') && read('operation_mapper.js').includes(`./op_list/${file.slice(0, -3)}'`),
  );
  const theirs = lists.flatMap((file) =>
    [...read(`op_list/${file}`).matchAll(/'tfOpName': '(\w+)'/g)].map(([, op]) => op),
  );
  const ours = new Set(Object.values(opCategories).flatMap((rows) => rows.map((row) => row.tfOpName)));
  expect(theirs.length).toBeGreaterThan(240);
  expect(theirs.filter((op) => !ours.has(op))).toEqual([]);
});
