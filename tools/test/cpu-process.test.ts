// What can be seen only from outside of a process that uses the CPU backend.
import { buildSync } from 'esbuild';
import { root, runOnBuiltPackages } from './built';

function run(script, { env = {}, flags = [] } = {}) {
  const preamble = "const tf = require('@isotensor/core'); require('@isotensor/backend-cpu');";
  return runOnBuiltPackages([...flags, '-e', preamble + script], { env: { ...process.env, ...env } });
}

function output(script, options) {
  const { status, stdout, stderr } = run(script, options);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  return JSON.parse(stdout);
}

const PRODUCTS = `
  let y;
  for (let i = 0; i < 100; i++) y = tf.matMul(tf.ones([200, 200]), tf.fill([200, 200], i));
  console.log(y.dataSync().at(-1));`;

test('a script that used threads ends by itself', () => {
  expect(output(PRODUCTS, { env: { ISOTENSOR_THREADS: '4' } })).toBe(200 * 99);
});

test('an app that is bundled as an ES module gets its threads', () => {
  const contents = `import * as tf from '@isotensor/core'; import '@isotensor/backend-cpu';
    process.once('worker', () => console.log('a worker started')); ${PRODUCTS}`;
  const { outputFiles } = buildSync({
    stdin: { contents, resolveDir: root },
    banner: { js: "const require = (await import('node:module')).createRequire(process.execPath);" },
    ...{ bundle: true, platform: 'node', format: 'esm', tsconfigRaw: {}, write: false },
  });
  const options = { input: outputFiles[0].text, env: { ...process.env, ISOTENSOR_THREADS: '2' } };
  expect(runOnBuiltPackages(['--input-type=module'], options).stdout).toBe('19800\na worker started\n');
});

test('without SharedArrayBuffer, everything runs on one thread', () => {
  const script = `delete globalThis.SharedArrayBuffer; ${PRODUCTS}`;
  expect(output(script, { env: { ISOTENSOR_THREADS: '4' } })).toBe(200 * 99);
});

test('10,000 runs of a small model leave the tensor counts and the heap as they were', () => {
  const [before, after] = output(`
    const [x, filter, depthwise, dense] = [[1, 16, 16, 3], [3, 3, 3, 8], [3, 3, 8, 1], [128, 10]].map((shape) => tf.randomNormal(shape));
    const run = () => tf.tidy(() => {
      const features = tf.fused.conv2d({ x, filter, strides: 2, pad: 'same', activation: 'relu' });
      tf.maxPool(tf.depthwiseConv2d(features, depthwise, 1, 'same'), 2, 2, 'valid').reshape([1, -1]).matMul(dense).softmax();
    });
    run();
    const before = tf.memory();
    for (let i = 0; i < 10000; i++) run();
    console.log(JSON.stringify([before, tf.memory()]));`);
  expect(before.heapBytes).toBeGreaterThan(0);
  expect(after).toEqual(before);
});

test('relaxed SIMD, where the engine has it, fuses a multiply and an add', () => {
  // The second product is 1 + 2^-11 + 2^-24, whose last bit survives only in a fused operation.
  const script = 'console.log(tf.matMul([[-1, 1 + 2 ** -12]], [[1], [1 + 2 ** -12]]).dataSync()[0])';
  const needsFlag = Number(process.versions.node.split('.')[0]) < 22;
  const fused = output(script, {
    flags: needsFlag ? ['--experimental-wasm-relaxed-simd'] : [],
    env: { ISOTENSOR_CPU: 'wasm' },
  });
  expect(fused).toBe(2 ** -11 + 2 ** -24);
});

test('where koffi is missing WebAssembly runs, and asking for machine code says why it cannot', () => {
  const script = `
    const Module = require('node:module');
    const load = Module._load;
    Module._load = (name, ...rest) => { if (name === 'koffi') throw new Error('no koffi here'); return load(name, ...rest); };
    const { configureCpu } = require('@isotensor/backend-cpu');
    let message;
    try { configureCpu({ tier: 'avx2' }); } catch (error) { message = error.message; }
    console.log(JSON.stringify([tf.add(1, 2).arraySync(), configureCpu().tier, message]));`;
  expect(output(script)).toEqual([3, 'wasm', expect.stringMatching(/'avx2', which cannot run here: \w/)]);
});

test('a kernel that loads far out of range does not end the process', () => {
  const script = `
    const { param, portable } = require('@isotensor/kernels');
    const wild = portable('wild', { x: param.tensor }, ({ x }, { at: [i] }) => x.at(i.mul(1e7)).add(x.at(i.add(2e8))));
    try { wild({ shape: [20], dtype: 'float32' }, { x: tf.ones([4]) }); } catch {}
    console.log(tf.add(1, 2).arraySync());`;
  expect(output(script)).toBe(3);
});

test.each([
  [{ ISOTENSOR_THREADS: 'all' }, /ISOTENSOR_THREADS must be a whole number/],
  [{ ISOTENSOR_CPU: 'neon' }, /ISOTENSOR_CPU is 'neon'/],
])('%j is refused by name', (env, message) => {
  expect(run('tf.ones([1])', { env }).stderr).toMatch(message);
});
