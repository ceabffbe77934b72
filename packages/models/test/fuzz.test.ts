// Damaged files, from a seed. Each loads or is refused with an error of ours, and none leaves a tensor behind.
// FUZZ_RUNS and FUZZ_SEED make a longer or another run.
import * as tf from '@isotensor/core';
import { loadModel } from '@isotensor/models';
import fc from 'fast-check';
import { uncompress } from '../src/saved-model/snappy';
import { readTable } from '../src/saved-model/table';
import { constant, int, node, placeholder } from './graph-builder';
import { INDEX, tableBlock, tableOf, WRITERS, writtenByTensorFlow } from './model-files';

const settings = (share = 1) => ({
  seed: Number(process.env.FUZZ_SEED ?? 6),
  numRuns: Math.ceil(share * Number(process.env.FUZZ_RUNS ?? 120)),
});

const EDITS = [
  (bytes, at, value) => [bytes.subarray(0, at), Buffer.of(value), bytes.subarray(at + 1)],
  (bytes, at, value) => [
    bytes.subarray(0, at),
    Buffer.of(bytes[at] ^ (1 << (value % 8))),
    bytes.subarray(at + 1),
  ],
  (bytes, at, value) => [bytes.subarray(0, at), bytes.subarray(at + 1 + (value % 16))],
  (bytes, at, value) => [bytes.subarray(0, at + (value % 64)), bytes.subarray(at)],
  (bytes, at) => [bytes.subarray(0, at), Buffer.of(255, 255, 255, 255, 15), bytes.subarray(at + 5)],
  (bytes, at) => [bytes.subarray(0, at)],
];

function damaged(original) {
  const edit = fc.noBias(fc.tuple(fc.nat(EDITS.length - 1), fc.nat(original.length - 1), fc.nat(255)));
  return fc
    .array(edit, { minLength: 1, maxLength: 2 })
    .map((edits) =>
      edits.reduce((bytes, [kind, at, value]) => Buffer.concat(EDITS[kind](bytes, at, value)), original),
    );
}

/** JSON that is still JSON, with another value in one place. */
function reshaped(json) {
  const pathsIn = (value) =>
    typeof value === 'object'
      ? Object.keys(value).flatMap((key) => [[key], ...pathsIn(value[key]).map((rest) => [key, ...rest])])
      : [];
  const odd = fc.constantFrom(
    undefined,
    null,
    -1,
    0.5,
    1e30,
    '',
    'x',
    '__proto__',
    true,
    [],
    [null],
    [[]],
    {},
    { length: 1e9 },
  );
  return fc.tuple(fc.noBias(fc.constantFrom(...pathsIn(json))), fc.noBias(odd)).map(([path, value]) => {
    const copy = JSON.parse(JSON.stringify(json));
    path.slice(0, -1).reduce((inner, key) => inner[key], copy)[path.at(-1)] = value;
    return JSON.stringify(copy);
  });
}

/** What JavaScript says when code has not looked before it leapt. */
const ACCIDENT =
  /Cannot (read|convert|destructure)|is not (a function|iterable)|Invalid .*length|call stack|out of bounds|allocation failed/;

function fuzz(contents, filesWith, share = 1) {
  const property = fc.asyncProperty(contents, async (content) => {
    await loadModel(filesWith(content)).then(
      (model) => model.dispose(),
      ({ message }) => {
        expect(message).toMatch(/^loadModel: \w+\.\w+: ./);
        expect(message).not.toMatch(ACCIDENT);
      },
    );
    expect(tf.memory().numTensors).toBe(0);
  });
  return fc.assert(property, settings(share));
}

const nodes = [
  placeholder('x', 'float32', [-1, 2]),
  constant('axis', int([0])),
  constant('words', ['a', 'bc']),
  node('sum', 'Sum', 'x axis ^words', { keep_dims: true }),
  node('flat', 'Squeeze', 'sum', { squeeze_dims: [0] }),
  node('y', 'Mul', 'flat w'),
];

test.each(Object.keys(WRITERS))('%s', (main) => {
  const files = WRITERS[main](nodes);
  return fuzz(damaged(files[main]), (content) => ({ ...files, [main]: content }));
});

test('the structure of a model.json', () => {
  const files = WRITERS['model.json'](nodes);
  const port = (name, resourceId?) => ({ [name]: { name: `${name}:0`, dtype: 'DT_FLOAT', resourceId } });
  const json = {
    ...JSON.parse(files['model.json']),
    signature: { inputs: { ...port('x'), ...port('words', 1) }, outputs: port('y') },
    modelInitializer: { node: [constant('c', 1), node('d', 'Identity', 'c')] },
    initializerSignature: { outputs: port('d', 1) },
  };
  return fuzz(reshaped(json), (content) => ({ ...files, 'model.json': content }));
});

describe("TensorFlow 2's own files", () => {
  const files = writtenByTensorFlow('sharded');

  test.each(['saved_model.pb', INDEX])('%s', (name) =>
    fuzz(damaged(files[name]), (content) => ({ ...files, [name]: content }), 1 / 4),
  );

  test('the entries of the index, behind a checksum that holds', () =>
    fuzz(
      damaged(tableBlock([...readTable(files[INDEX])])),
      (block) => ({
        ...files,
        [INDEX]: tableOf(block),
      }),
      1 / 2,
    ));
});

test('a Snappy block expands to the size that it gives, or is refused', () => {
  const block = Buffer.from([20, 12, 1, 2, 3, 4, 0b101, 3, 26, 2, 0, 15, 9, 0, 0, 0]);
  expect(uncompress(block)).toHaveLength(20);
  const property = fc.property(damaged(block), (bytes) => {
    let size;
    try {
      size = uncompress(bytes).length;
    } catch ({ message }) {
      return /does not expand|ends in the middle|too large/.test(message);
    }
    return bytes[0] >= 128 || size === bytes[0];
  });
  fc.assert(property, settings(10));
});
