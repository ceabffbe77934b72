import { spawn } from 'node:child_process';
import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import type { Job } from '../../bench/engines/engine';
import { permute } from '../../bench/host-tensor';
import type { Workload } from '../../bench/workloads/builder';
import type { Device, Started } from '../subjects';
import { programOf } from './program';

type Ask = <Answer>(name: string, ...args: unknown[]) => Promise<Answer>;

/** Starts serve.py, which lies beside this program. It ends with this process, when its input closes. */
function startPython(): Ask {
  const python = spawn(process.env.ISOTENSOR_PYTHON || 'python3', [path.join(__dirname, 'serve.py')]);
  const replies = createInterface(python.stdout)[Symbol.asyncIterator]();
  let complaints = '';
  python.stderr.on('data', (text) => (complaints += text));
  python.on('error', ({ message }) => (complaints += message));
  // Why it has gone is told below.
  python.stdin.on('error', () => undefined);
  const closed = new Promise((resolve) => python.on('close', resolve));
  return async (...request) => {
    python.stdin.write(`${JSON.stringify(request)}\n`);
    const reply = await replies.next();
    if (!reply.done) return JSON.parse(reply.value);
    await closed;
    throw new Error(complaints.trim().split('\n').at(-1) || 'Python ended without a word.');
  };
}

async function prepare(ask: Ask, workload: Workload, file: string): Promise<Job> {
  const { source, given, givesImage } = programOf(workload);
  writeFileSync(file, '');
  for (const { data } of given)
    appendFileSync(file, new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
  const tensors = given.map(({ shape, data }) => ({
    shape,
    dtype: data instanceof Int32Array ? 'int32' : 'float32',
  }));
  await ask('prepare', source, file, tensors);
  return {
    async result() {
      const shape = await ask<number[]>('result', file);
      const output = { shape, data: new Float32Array(new Uint8Array(readFileSync(file)).buffer) };
      return givesImage ? permute(output, [0, 2, 3, 1]) : output;
    },
    repeat: (count) => ask('repeat', count),
    dispose: () => ask('dispose'),
  };
}

export async function startPytorch(): Promise<Started> {
  const ask = startPython();
  const device = await ask<Device>('describe');
  const folder = mkdtempSync(path.join(tmpdir(), 'isotensor-pytorch-'));
  process.once('exit', () => rmSync(folder, { recursive: true }));
  return { threads: 1, device, prepare: (workload) => prepare(ask, workload, path.join(folder, 'values')) };
}
