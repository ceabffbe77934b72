import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import * as tf from '@isotensor/core';
import { encodeNpy, loadNpy } from '@isotensor/models';
import { at, expectFailure, file, isotensor, jsonOf, modelOf, node, placeholder } from './scratch';

const echo = (shape, type) => modelOf(placeholder('x', shape, type), node('y', 'Identity', 'x'));
const sum = modelOf(placeholder('a', [-1, 2]), placeholder('a=b', []), node('y', 'AddV2', 'a', 'a=b'));

/** The tensor that a model with such an input is fed. */
async function fed(shape, type, ...args) {
  const { outputs } = await jsonOf('run', echo(shape, type), ...args, '--output-dir', at('fed'));
  return (await loadNpy(outputs[0].file)).arraySync();
}

describe('outputs', () => {
  test('are saved and summarised', async () => {
    const a = file('a=1.npy', await encodeNpy(tf.reshape([1, 2, 3, 9, NaN, 5, 6, 7, 8, 4], [5, 2])));
    const args = ['run', sum, '--input', `a=${a}`, '--value', 'a=b=1', '--output-dir', at('new', 'folder')];
    expect((await jsonOf(...args)).outputs).toEqual([
      {
        name: 'y',
        dtype: 'float32',
        shape: [5, 2],
        file: at('new', 'folder', 'y.npy'),
        values: [2, 3, 4, 10, 'NaN', 6, 7, 8],
        ...{ min: 2, max: 10, mean: 6, argMax: 3, nonFinite: 1 },
      },
    ]);
    expect((await loadNpy(at('new', 'folder', 'y.npy'))).arraySync()[4]).toEqual([9, 5]);
    expect((await isotensor(args)).stdout).toContain(
      'min 2, mean 6, max 10 at [1, 1]\n      NaN or infinite: 1 of 10',
    );
  });

  test('may be inner nodes', async () => {
    const model = modelOf(placeholder('x', []), node('inner', 'Neg', 'x'), node('y', 'Square', 'inner'));
    const valuesOf = async (...args) =>
      (await jsonOf('run', model, ...args)).outputs.map(({ values }) => values);
    expect(await valuesOf('--value', '3', '--output', 'inner')).toEqual([[-3]]);
    expect(await valuesOf('--value', 'inner=4')).toEqual([[16]]);
  });

  test('stay in their folder and apart, whatever they are called', async () => {
    const names = [
      '../up',
      '/root',
      'a/b',
      'a_b',
      'A_B',
      'a\\b',
      '..',
      'nul',
      '-rf',
      'é'.repeat(300),
      '中文',
      '\x1b[2J\x9b',
    ];
    const model = modelOf(
      placeholder('x', []),
      ...names.map((name, i) => node(name, 'AddN', ...Array(i + 1).fill('x'))),
    );
    const args = ['run', model, '--value', '1', '-o', at('odd', 'names')];
    const { outputs } = await jsonOf(...args);
    const files = outputs.map((output) => path.relative(at('odd', 'names'), output.file));
    expect(files.slice(0, 9).join(' ').replaceAll('.npy', '')).toBe(
      '___up _root a_b-3 a_b A_B-2 a_b-4 __ _nul _rf',
    );
    expect(readdirSync(at('odd', 'names')).sort()).toEqual(files.toSorted());
    expect(readdirSync(at('odd'))).toEqual(['names']);
    for (const [i, output] of outputs.entries()) expect((await loadNpy(output.file)).arraySync()).toBe(i + 1);
    expect(outputs.map(({ name }) => name)).toEqual(names);
    for (const more of [[], ['--json'], ['--output', 'absent']]) {
      const { stdout, stderr } = await isotensor([...args, ...more]);
      expect(stdout + stderr).toContain('\\u001b[2J\\u009b');
    }
  });

  test('replace neither an input nor what a link leads to', async () => {
    const input = file('y.npy', await encodeNpy(tf.scalar(1)));
    await expectFailure(['run', echo([]), '-i', input, '-o', at('.')], 1, 'it is one of the inputs');
    mkdirSync(at('links'));
    symlinkSync(file('precious', 'kept'), at('links', 'y.npy'));
    await expectFailure(
      ['run', echo([]), '-i', input, '-o', at('links')],
      1,
      'a link or a folder is in its place',
    );
    expect(readFileSync(at('precious'), 'utf8')).toBe('kept');
  });
});

describe('numbers', () => {
  test.each([
    ['nested.json', '[[1, 2], [3, 4]]'],
    ['flat.json', '\ufeff{"shape": [2, 2], "values": [1, 2, 3, 4]}'],
    ['commas.csv', '1,"2"\r\n\r\n3, 4e0\r\n'],
    ['semicolons.csv', '1;2;\r3;4;\r;;'],
    ['savetxt.txt', '# a comment\n 1.0  2.0\n 3.0  4.0'],
    ['powershell.txt', Buffer.from('\ufeff1\t2\n3\t4', 'utf16le')],
    ['column.txt', '1\n2\n3\n4'],
  ])('are read from %s, and get their batch axis', async (name, content) => {
    expect(await fed([-1, 2, 2], 'DT_FLOAT', '-i', file(name, content))).toEqual([
      [
        [1, 2],
        [3, 4],
      ],
    ]);
  });

  test('take the dtype of the input, and large integers stay exact', async () => {
    const floats = file('floats.npy', await encodeNpy(tf.tensor([7])));
    expect(await fed([1], 'DT_INT32', '-i', floats)).toEqual([7]);
    expect(await fed([], 'DT_INT64', '--value', 'x:0=16777217')).toBe(16777217);
    expect(await fed(undefined, 'DT_FLOAT', '--value', '-inf')).toBe(-Infinity);
  });

  test.each([
    ['line 2 has "3,5", which is not a number', '1;2\n3,5;4'],
    ['line 1 has "width"', 'width,height\n1,2'],
    ['line 1 has "#N/A"', '#N/A,2\n3,4'],
    ['line 2 has 1 numbers', '1 2\n3'],
    ['it holds no numbers', ''],
    ['it is not valid JSON', '[1, 2'],
    ['ragged', '[[1, 2], [3]]'],
    ['the input is int32, which cannot hold 1.5', '[[1.5, 2]]'],
    ['must have shape', '[[1, 2, 3]]'],
    ['it is not a .npy file, a JPEG, a PNG, or text', Buffer.from('GIF89a\xff', 'latin1')],
  ])('are refused with: %s', (message, content) =>
    expectFailure(['run', echo([-1, 2], 'DT_INT32'), '-i', file('bad', content)], 1, message),
  );
});

describe('strings', () => {
  test.each([
    ['code.py', '\ufeffprint("é")\n', ['print("é")\n']],
    ['list.json', '["a", "b"]', ['a', 'b']],
    ['package.json', '{"name": "a"}', ['{"name": "a"}']],
  ])('are read from %s', async (name, content, expected) => {
    expect(await fed([-1], 'DT_STRING', '-i', file(name, content))).toEqual(expected);
  });
});

describe('photos', () => {
  // 32×16, with (200, 30, 60) on the left and (20, 90, 220) on the right.
  const photo = path.join(__dirname, 'photos', 'palette.png');
  const near = (...values) => values.map((value) => expect.closeTo(value, 3));

  test("take the model's size, order of axes and dtype", async () => {
    expect(await fed([1, 1, 2, 3], 'DT_INT32', '-i', photo)).toEqual([
      [
        [
          [200, 30, 60],
          [20, 90, 220],
        ],
      ],
    ]);
    expect(await fed([3, 1, 2], 'DT_INT32', '-i', photo, '--bgr')).toEqual([
      [[60, 220]],
      [[30, 90]],
      [[200, 20]],
    ]);
    expect(await fed([-1, 1, 2, 1], 'DT_INT32', '-i', photo)).toEqual([[[[84], [84]]]]);
    expect(tf.tensor(await fed(undefined, 'DT_FLOAT', '-i', photo)).shape).toEqual([1, 16, 32, 3]);
  });

  test.each([
    [[], near(0.784, 0.118, 0.235)],
    [['--pixels', '0..255'], near(200, 30, 60)],
    [['--pixels', '-1..1'], near(0.569, -0.765, -0.529)],
    [['--pixels', 'imagenet'], near(1.307, -1.5105, -0.7587)],
  ])('are scaled by %j', async (args, red) => {
    const [[row]] = await fed([-1, -1, -1, 3], 'DT_FLOAT', '-i', photo, '--size', '2x1', ...args);
    expect([row.length, row[0]]).toEqual([2, red]);
  });

  test('of a size that the model cannot take get a hint', () => {
    const model = modelOf(placeholder('x'), placeholder('z'), node('y', 'AddV2', 'x', 'z'));
    return expectFailure(
      ['run', model, '-i', `x=${photo}`, '--value', 'z=1 2'],
      1,
      'may need another --size',
    );
  });

  test('have options that are refused without one', () =>
    expectFailure(['run', echo([]), '--value', '1', '--bgr'], 2, 'are for photos'));

  test('are refused for an input that is no image', () =>
    expectFailure(['run', echo([-1, 784]), '-i', photo], 1, 'not that of an image'));
});

test.each([
  [2, 'a=b: float32 []', ['--value', 'a=[[1, 2]]']],
  [2, 'Say which input', ['--input', 'x.npy']],
  [2, "'a' is given twice", ['--value', 'a=[[1, 2]]', '--value', 'a=[[1, 2]]', '--value', 'a=b=1']],
  [1, "nothing called 'c'", ['--value', 'c=1']],
  [1, 'Cannot read absent.npy: no such file', ['--input', 'a=absent.npy', '--value', 'a=b=1']],
])('a run ends with code %i and: %s', (code, message, args) =>
  expectFailure(['run', sum, ...args], code, message),
);
