import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import promises from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import * as tf from '@isotensor/core';
import '@isotensor/backend-cpu';
import {
  decodeNpy,
  decodeSafetensors,
  encodeNpy,
  encodeSafetensors,
  loadNpy,
  loadSafetensors,
  saveNpy,
  saveSafetensors,
} from '@isotensor/models';
import fc from 'fast-check';

const hex = (text) => Buffer.from(text.replaceAll(' ', ''), 'hex');
const contents = (x) => ({ dtype: x.dtype, shape: x.shape, values: [...x.dataSync()] });
const header = (descr, shape, fortran = 'False') =>
  `{'descr': '${descr}', 'fortran_order': ${fortran}, 'shape': (${shape}), }\n`;

function npy(text, data = '', version = 1) {
  const length = Buffer.alloc(version === 1 ? 2 : 4);
  length.writeUInt16LE(text.length);
  return Buffer.concat([hex(`934e554d5059 0${version}00`), length, Buffer.from(text), hex(data)]);
}

function safetensors(entries, data = '') {
  const [length, text] = [Buffer.alloc(8), Buffer.from(JSON.stringify(entries))];
  length.writeUInt32LE(text.length);
  return Buffer.concat([length, text, hex(data)]);
}

const entry = (dtype, shape, ...data_offsets) => ({ dtype, shape, data_offsets });

const samples = () => ({
  floats: tf.tensor([1.5, -0, NaN, Infinity, 1e-40, 3], [3, 1, 2]),
  truths: tf.tensor([true, false, true]),
  scalar: tf.scalar(-(2 ** 31), 'int32'),
  empty: tf.zeros([0, 4]),
  waves: tf.complex([1, 2], [3, 4]),
});

function expectRefusal(decode, bytes, message) {
  const before = tf.memory().numTensors;
  expect(() => decode(bytes)).toThrow(message);
  expect(tf.memory().numTensors).toBe(before);
}

describe('.npy', () => {
  test.each([
    ['|b1', '00 02', 'bool', [0, 1]],
    ['|i1', 'ff 7f', 'int32', [-1, 127]],
    ['|u1', 'ff 01', 'int32', [255, 1]],
    ['<i2', 'feff 0001', 'int32', [-2, 256]],
    ['>u2', 'fffe 0001', 'int32', [65534, 1]],
    ['>i4', 'fffffffe 00000100', 'int32', [-2, 256]],
    ['<u4', 'ffffff7f 01000000', 'int32', [2 ** 31 - 1, 1]],
    ['<i8', 'feffffffffffffff 0100000000000000', 'int32', [-2, 1]],
    ['>u8', '0000000000000100 0000000000000001', 'int32', [256, 1]],
    ['<f2', '003e 00fc', 'float32', [1.5, -Infinity]],
    ['=f4', '0000c03f 000000c0', 'float32', [1.5, -2]],
    ['>f8', '3ff8000000000000 c000000000000000', 'float32', [1.5, -2]],
    ['>c8', '3f800000 40000000 40400000 40800000', 'complex64', [1, 2, 3, 4]],
    ['<c16', '000000000000f03f 0000000000000040'.repeat(2), 'complex64', [1, 2, 1, 2]],
    ['|S3', '610062 630000', 'string', ['a\0b', 'c']],
    ['<U2', 'e9000000 00f60100 00000000 00000000', 'string', ['é😀', '']],
    ['>U1', '00004e2d 00000061', 'string', ['中', 'a']],
  ])('reads %s', (descr, data, dtype, values) => {
    expect(contents(decodeNpy(npy(header(descr, '2,'), data)))).toEqual({ dtype, shape: [2], values });
  });

  test.each([
    ['version 2', npy(header('|u1', '1, 2'), '0102', 2)],
    ['version 3', npy(header('|u1', '1, 2'), '0102', 3)],
    ["Python 2's literals", npy(`{u'descr': u'|u1', 'fortran_order': False, 'shape': (1L, 2L)}`, '0102')],
    ["another writer's spelling", npy(`{"shape":(1,2,),"fortran_order":False,"descr":"u1"}`, '0102')],
    ['an ArrayBuffer', new Uint8Array(npy(header('|u1', '1, 2'), '0102')).buffer],
  ])('reads %s', (_, bytes) => {
    expect(decodeNpy(bytes).arraySync()).toEqual([[1, 2]]);
  });

  test('reads Fortran order, and leaves the bytes alone', () => {
    const bytes = npy(header('>i2', '2, 1, 3', 'True'), '0001 0004 0002 0005 0003 0006');
    const copy = Buffer.from(bytes);
    expect(decodeNpy(bytes).arraySync()).toEqual([[[1, 2, 3]], [[4, 5, 6]]]);
    expect(bytes).toEqual(copy);
    expect(
      decodeNpy(npy(header('|S1', '2, 2', 'True'), '61636264'))
        .dataSync()
        .join(''),
    ).toBe('abcd');
  });

  test('writes the bytes that NumPy writes', async () => {
    const expected = npy(`${header('<i4', '2,').trim().padEnd(117)}\n`, '01000000 feffffff');
    expect(Buffer.from(await encodeNpy(tf.tensor([1, -2], [2], 'int32')))).toEqual(expected);
  });

  test('reads back what it wrote', async () => {
    const texts = { words: tf.tensor([['\ufeffé😀', '']]), none: tf.tensor([], [0], 'string') };
    for (const x of Object.values({ ...samples(), ...texts })) {
      expect(contents(decodeNpy(await encodeNpy(x)))).toEqual(contents(x));
    }
    const binary = decodeNpy(await encodeNpy(tf.tensor([Uint8Array.of(255, 0, 1)], [1], 'string')));
    expect([...(await binary.bytes())[0]]).toEqual([255, 0, 1]);
    await expect(encodeNpy(tf.tensor(['a\0']))).rejects.toThrow('ends in a zero byte');
  });

  test.each([
    ['the file is empty', Buffer.alloc(0)],
    ['expected the bytes', 'x.npy'],
    ['Git LFS pointer', Buffer.from('version https://git-lfs.github.com/spec/v1')],
    ['.npz archive', Buffer.from('PK\x03\x04')],
    ['its version is 4.0', npy(header('<f4', ''), '00000000', 4)],
    ['within its header', npy(header('<f4', '')).subarray(0, 30)],
    ['header is damaged', npy(`{'descr': __import__('os')}`)],
    ['pickled Python objects', npy(header('|O', '1,'))],
    ['structured array', npy(`{'descr': [('a', '<f4')], 'fortran_order': False, 'shape': (1,)}`)],
    ['its dtype is "<M8[s]"', npy(header('<M8[s]', '1,'))],
    ['its dtype is "<U0"', npy(header('<U0', '2000000000,'))],
    ['no tensor can have', npy(header('<f4', '-1, 2'))],
    ['it has 4 of its 8000000000 bytes', npy(header('<f4', '2000000000,'), '00000000')],
    ['its header tells of 1', npy(header('|u1', ''), '0d0a')],
    ['2147483648, which does not fit', npy(header('<i8', '1,', 'True'), '0000008000000000')],
    ['not Unicode', npy(header('<U1', ''), 'ffffffff')],
  ])('refuses with: %s', (message, bytes) => expectRefusal(decodeNpy, bytes, message));
});

describe('safetensors', () => {
  test.each([
    ['BF16', 'c03f 00c0', [1.5, -2]],
    ['F16', '003e 0100', [1.5, 2 ** -24]],
    ['F8_E4M3', '7e 81 ff 38', [448, -(2 ** -9), NaN, 1]],
    ['F8_E5M2', '7b 01 fc 7d', [57344, 2 ** -16, -Infinity, NaN]],
    ['I64', 'ffffffffffffffff', [-1]],
    ['U8', 'ff', [255]],
  ])('reads %s', (dtype, data, values) => {
    const bytes = safetensors({ x: entry(dtype, [values.length], 0, hex(data).length) }, data);
    expect(decodeSafetensors(bytes).tensors.x.arraySync()).toEqual(values);
  });

  test('writes an aligned file', async () => {
    const bytes = Buffer.from(await encodeSafetensors({ a: tf.tensor([true]), b: tf.scalar(1.5) }));
    const length = Number(bytes.readBigUInt64LE());
    expect(length % 8).toBe(0);
    expect(JSON.parse(bytes.toString('utf8', 8, 8 + length))).toEqual({
      a: entry('BOOL', [1], 4, 5),
      b: entry('F32', [], 0, 4),
    });
    expect(bytes.subarray(8 + length)).toEqual(hex('0000c03f 01'));
  });

  test('reads back what it wrote, under any name', async () => {
    const written = { ...samples(), ['__proto__']: tf.scalar(1), 'é/"': tf.scalar(2) };
    const { tensors, metadata } = decodeSafetensors(await encodeSafetensors(written, { epoch: '3' }));
    expect(metadata).toEqual({ epoch: '3' });
    expect(Object.keys(tensors).sort()).toEqual(Object.keys(written).sort());
    for (const [name, x] of Object.entries(written)) expect(contents(tensors[name])).toEqual(contents(x));
  });

  test('writes a variable as it was at the call', async () => {
    const weight = tf.variable(tf.scalar(1));
    const bytes = encodeSafetensors({ weight });
    weight.assign(tf.scalar(2));
    weight.dispose();
    expect(decodeSafetensors(await bytes).tensors.weight.arraySync()).toBe(1);
  });

  test.each([
    ['has no strings', () => [{ x: tf.tensor('a') }]],
    ['keeps that name', () => [{ __metadata__: tf.scalar(1) }]],
    ['a tensor under each name', () => [new Map([['x', tf.scalar(1)]])]],
    ['a tensor under each name', () => [tf.scalar(1)]],
    ['object of strings', () => [{}, { epoch: 3 }]],
  ])('does not write, with: %s', (message, args) =>
    expect(encodeSafetensors(...args())).rejects.toThrow(message),
  );

  const byte = entry('U8', [1], 0, 1);
  test.each([
    ['an HTML page', Buffer.from('<!DOCTYPE html><html>')],
    ['not a safetensors file', npy(header('<f4', ''))],
    ['within its header', safetensors({ byte }).subarray(0, 20)],
    ['not a JSON object', safetensors([])],
    [`'x': its dtype "F4"`, safetensors({ x: entry('F4', [2], 0, 1) }, '00')],
    ['takes 8 bytes, not 1', safetensors({ x: entry('F32', [2], 0, 1) }, '00')],
    ['starts at byte 0, not at 1', safetensors({ a: byte, b: byte }, '00')],
    ['it is cut short', safetensors({ x: entry('U8', [2e9], 0, 2e9) }, '00')],
    ["'b': element 0 is 4294967295", safetensors({ byte, b: entry('U32', [], 1, 5) }, '00ffffffff')],
  ])('refuses with: %s', (message, bytes) => expectRefusal(decodeSafetensors, bytes, message));
});

test.each([
  ['decodeNpy', decodeNpy, () => encodeNpy(samples().floats)],
  ['decodeNpy', decodeNpy, () => npy(header('>U1', '1, 2', 'True'), '0000006100000062', 2)],
  ['decodeSafetensors', decodeSafetensors, () => encodeSafetensors(samples(), { a: 'b' })],
])('%s reads a damaged file or refuses it in words, and leaks nothing', async (name, decode, make) => {
  const whole = await make();
  const byte = fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from('0189-,[]{}()"\'eSU')));
  const edits = fc.array(fc.tuple(fc.nat(whole.length - 1), byte), { minLength: 1, maxLength: 3 });
  const before = tf.memory().numTensors;
  const survives = (changes, end) => {
    const bytes = new Uint8Array(whole);
    for (const [at, value] of changes) bytes[at] = value;
    try {
      tf.dispose(decode(bytes.subarray(0, end ?? undefined)));
    } catch (error) {
      if (!error.message.startsWith(name) || error.cause.name !== 'Error') throw error;
    }
    return tf.memory().numTensors === before;
  };
  fc.assert(fc.property(edits, fc.option(fc.nat(whole.length), { freq: 2 }), survives), {
    seed: 6,
    numRuns: 1500,
  });
});

describe('on disk', () => {
  let folder;
  const at = (name) => path.join(folder, name);
  beforeEach(() => (folder = mkdtempSync(path.join(tmpdir(), 'tensor files é#'))));
  afterEach(() => {
    jest.restoreAllMocks();
    rmSync(folder, { recursive: true });
  });

  test('files are saved and loaded by path or URL', async () => {
    await saveNpy(pathToFileURL(at('x.npy')), tf.tensor([1, 2]));
    await saveSafetensors(at('w.safetensors'), { w: tf.tensor([3]), none: tf.zeros([0]) });
    expect((await loadNpy(at('x.npy'))).arraySync()).toEqual([1, 2]);
    expect((await loadSafetensors(at('w.safetensors'))).tensors.w.arraySync()).toEqual([3]);
    expect(readdirSync(folder).sort()).toEqual(['w.safetensors', 'x.npy']);
  });

  test('errors name the file', async () => {
    mkdirSync(at('folder'));
    await expect(loadNpy(at('x.npy'))).rejects.toThrow(`loadNpy: ${at('x.npy')}: no such file`);
    await expect(loadSafetensors(at('folder'))).rejects.toThrow('folder: it is not a regular file');
    await expect(saveNpy(at('folder'), tf.scalar(1))).rejects.toThrow('folder: it is not a regular file');
    await expect(saveNpy(at('no/x.npy'), tf.scalar(1))).rejects.toThrow('x.npy: no such file or directory');
    await expect(saveNpy(tf.scalar(1), 'x.npy')).rejects.toThrow('expected a path first');
  });

  test('a full disk leaves the old file, and nothing else', async () => {
    await saveNpy(at('x.npy'), tf.scalar(1));
    const old = readFileSync(at('x.npy'));
    jest.spyOn(promises, 'writeFile').mockImplementation(async (file, [bytes]) => {
      await file.write(bytes.subarray(0, 20));
      throw new Error('no space left on device');
    });
    await expect(saveNpy(at('x.npy'), tf.scalar(2))).rejects.toThrow('no space left');
    expect(readFileSync(at('x.npy'))).toEqual(old);
    expect(readdirSync(folder)).toEqual(['x.npy']);
  });

  test('saving follows a link, and a private file stays private', async () => {
    await saveNpy(at('x.npy'), tf.scalar(1));
    await promises.chmod(at('x.npy'), 0o600);
    symlinkSync(at('x.npy'), at('latest.npy'));
    await saveNpy(at('latest.npy'), tf.scalar(2));
    expect((await loadNpy(at('x.npy'))).arraySync()).toBe(2);
    expect(statSync(at('x.npy')).mode & 0o777).toBe(0o600);
  });
});
