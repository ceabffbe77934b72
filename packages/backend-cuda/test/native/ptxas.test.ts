// NVIDIA's assembler on the kernels that the conformance suite never makes: those for large tensors on a large GPU,
// for tensor cores, and for sm_70.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import * as tf from '@isotensor/core';
import { configureCuda } from '@isotensor/backend-cuda';
import { root } from '../../../../tools/test/built';
import { describeOnStandIn, start } from '../stand-in';
import { nvidiaFiles, scratchFolder } from './toolchain';

const scratch = scratchFolder();

function check(folder) {
  const script = path.join(root, 'tools/scripts/check-ptx.mjs');
  const { status, stdout } = spawnSync(process.execPath, [script, folder], { encoding: 'utf8' });
  return { status, stdout };
}

/** The folder of the modules that some work loads. Nothing is run. */
function modulesOf(name, settings, work) {
  const ptxFolder = path.join(scratch, name);
  start({ ptxFolder, multiprocessors: 108, memoryBytes: 2 ** 30, ...settings }).fail(
    'cuLaunchKernel',
    0,
    Infinity,
  );
  tf.tidy(() => void work());
  return ptxFolder;
}

const textOf = (folder) =>
  readdirSync(folder)
    .map((file) => readFileSync(path.join(folder, file), 'utf8'))
    .join('');
const zeros = (...shape) => tf.zeros(shape);

function products() {
  for (const size of [2048, 2047, 512]) {
    const [a, b] = [zeros(size, size), zeros(size, size)];
    tf.matMul(a, b);
    tf.fused.matMul({ a, b, transposeB: true, bias: zeros(size), activation: 'relu' });
  }
  const convolve = (x, filter) => tf.conv2d(x, filter, 1, 'same');
  tf.grads(convolve)([zeros(8, 56, 56, 128), zeros(3, 3, 128, 128)]);
}

(nvidiaFiles('ptxas') ? describeOnStandIn : describe.skip)('ptxas', () => {
  const passes = { status: 0, stdout: expect.stringMatching(/kernels for sm_80 and sm_90, with no spills/) };

  test('assembles the schedules for large tensors, with no spills', () => {
    const folder = modulesOf('large', {}, () => {
      products();
      const x = zeros(2048, 2048);
      for (const axis of [0, 1]) [tf.sum, tf.max, tf.cumsum].forEach((op) => op(x, axis));
      [tf.softmax, tf.transpose, tf.topk, tf.spectral.rfft].forEach((op) => op(x));
      tf.depthwiseConv2d(zeros(8, 56, 56, 64), zeros(3, 3, 64, 1), 1, 'same');
    });
    expect(textOf(folder)).toMatch(/shfl\.sync/);
    expect(check(folder)).toEqual(passes);
  });

  test('assembles the products on tensor cores, with no spills', () => {
    const folder = modulesOf('tf32', {}, () => {
      configureCuda({ tf32: true });
      products();
    });
    expect(textOf(folder)).toMatch(/mma\.sync/);
    expect(check(folder)).toEqual(passes);
  });

  test('finds nothing later than sm_70 in the code for it', () => {
    const folder = modulesOf('sm_70', { computeCapability: 70 }, () =>
      tf.softmax(tf.minimum(zeros(64, 512), 1)),
    );
    expect(textOf(folder)).toMatch(/\.target sm_70/);
    expect(check(folder)).toEqual(passes);
  });

  test('would name a kernel that it refuses, or that spills', () => {
    const lanes = Array.from({ length: 64 }, (_, i) => i);
    const crowded = [
      ...lanes.map((i) => `ld.volatile.global.b32 %r${i}, [%rd+${4 * i}];`),
      ...lanes.map((i) => `st.volatile.global.b32 [%rd], %r${i};`),
    ];
    const found = [['min.NaN.f32 %r0, %r1, %r2;'], crowded].map((lines, i) => {
      const folder = path.join(scratch, `bad${i}`);
      const head =
        '.version 7.0\n.target sm_70\n.address_size 64\n.visible .entry bad(.param .u64 p) .maxnreg 32 {';
      mkdirSync(folder);
      const body = ['.reg .b32 %r<64>; .reg .b64 %rd; ld.param.u64 %rd, [p];', ...lines];
      writeFileSync(path.join(folder, 'one.ptx'), [head, ...body, '}\n'].join('\n'));
      return check(folder);
    });
    expect(found).toEqual([
      { status: 1, stdout: expect.stringMatching(/bad_one, at 'min\.NaN/) },
      { status: 1, stdout: expect.stringMatching(/sm_90: bad_one spills \d+ bytes/) },
    ]);
  });
});
