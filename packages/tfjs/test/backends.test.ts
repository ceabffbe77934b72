import { evaluate } from './built';

test('GPU backends whose packages are installed wait to be named, and are never tried before the CPU', () => {
  const result = evaluate(`
    const first = [tf.scalar(2).square().arraySync(), tf.getBackend()];
    await tf.ready();
    const { registry, registryFactory } = tf.engine();
    const gpus = ['webgl', 'webgpu'];
    return { first, ready: tf.getBackend(), started: gpus.filter((name) => registry[name]), offered: gpus.filter((name) => registryFactory[name]) };`);
  expect(result).toMatchObject({ first: [4, 'cpu'], ready: 'cpu', started: [] });
  expect(result.offered).toContain('webgpu');
});

test("an app registers the CPU's class under a name of its own", () => {
  const result = evaluate(`
    tf.registerBackend('mine', () => new tf.MathBackendCPU());
    tf.copyRegisteredKernels('cpu', 'mine');
    await tf.setBackend('mine');
    return [tf.getBackend(), tf.matMul([[1, 2]], [[3], [4]]).arraySync()];`);
  expect(result).toEqual(['mine', [[11]]]);
});

test("the settings of TensorFlow.js's backends do no harm, and the count of threads is ours", () => {
  const result = evaluate(`
    tf.setWasmPaths({ 'tfjs-backend-wasm.wasm': '/nowhere' });
    tf.webgl.forceHalfFloat();
    tf.setThreadsCount(3);
    tf.setThreadsCount(-1);
    await tf.setBackend('wasm');
    return [tf.getThreadsCount(), tf.scalar(2049).add(2).arraySync()];`);
  expect(result).toEqual([3, 2051]);
});

test("the insides of TensorFlow.js's backends can be looked at, and say why they cannot be called", () => {
  const result = evaluate(`
    const { addImpl } = await tf.shared;
    JSON.stringify(tf.webgl_util);
    try { addImpl(); } catch (error) { return [error.message, tf.backend() instanceof tf.WebGPUBackend]; }`);
  expect(result).toEqual([expect.stringMatching(/^shared.addImpl is part of TensorFlow.js's own/), false]);
});
