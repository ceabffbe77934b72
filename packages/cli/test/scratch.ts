// A folder with small models in it, and the command run within this process.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Writable } from 'node:stream';
import { main } from '@isotensor/cli';
import { memory } from '@isotensor/core';

const folder = mkdtempSync(path.join(tmpdir(), 'isotensor cli é#'));
afterAll(() => rmSync(folder, { recursive: true }));

export const at = (...names) => path.join(folder, ...names);

export function file(name, content) {
  writeFileSync(at(name), content);
  return at(name);
}

export const node = (name, op, ...input) => ({ name, op, input });

export function placeholder(name, shape, type = 'DT_FLOAT') {
  const dims = shape ? { dim: shape.map((size) => ({ size })) } : { unknownRank: true };
  return { name, op: 'Placeholder', attr: { dtype: { type }, shape: { shape: dims } } };
}

let models = 0;

export function modelOf(...nodes) {
  const modelTopology = { node: nodes, versions: { producer: 1000 } };
  return file(`model-${models++}.json`, JSON.stringify({ modelTopology, weightsManifest: [] }));
}

export async function isotensor(args, { isTTY = false } = {}) {
  const text = { stdout: '', stderr: '' };
  const stream = (name) => new Writable({ write: (chunk, _, done) => ((text[name] += chunk), done()) });
  const { numTensors } = memory();
  const code = await main(args, {
    stdout: stream('stdout'),
    stderr: Object.assign(stream('stderr'), { isTTY }),
  });
  expect(memory().numTensors).toBe(numTensors);
  return { code, ...text };
}

/** What a command that succeeds prints with `--json`. */
export async function jsonOf(...args) {
  const { code, stdout, stderr } = await isotensor([...args, '--json']);
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  return JSON.parse(stdout);
}

export async function expectFailure(args, code, message) {
  expect(await isotensor(args)).toEqual({ code, stdout: '', stderr: expect.stringContaining(message) });
}
