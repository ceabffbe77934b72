import * as tf from '@isotensor/core';
import '@isotensor/backend-cpu';
import { configureWebGl, getWebGlContext } from '@isotensor/backend-webgl';
import { float, fold, param, portable } from '@isotensor/kernels';
import { canRun } from '../../../tools/test/software-gpus';
import { errorOf, registerDevice, whole } from './devices';
import { differenceOn, PROGRAMS } from './programs';
import { sharingScenes } from './sharing';
import { testSharing } from './sharing-tests';

(canRun('webgl') ? describe : describe.skip)('in Node', () => {
  beforeEach(async () => expect(await tf.setBackend('webgl')).toBe(true));
  afterEach(() => jest.restoreAllMocks());
  afterAll(() => tf.removeBackend('webgl'));

  const contextOfBackend = () => tf.backend().gpu.state.gl;

  // The conformance suite has small products and convolutions enough.
  const programs = Object.keys(PROGRAMS).filter(
    (name) => !/product|convolution/.test(name) || /deeper/.test(name),
  );
  test.each(programs)('%s is as on the CPU', async (name) => {
    expect(await differenceOn('webgl', name)).toBeNull();
  });

  test.each([3, 1023, 70_001])('moving %d floats keeps every bit', (size) => {
    const words = Int32Array.from({ length: size }, (_, i) => Math.imul(i, 0x9e3779b1));
    words.set([1, -(2 ** 31), 0x7f800001]);
    const back = tf.tidy(() => tf.reverse(tf.tensor(new Float32Array(words.buffer))).dataSync());
    expect(new Int32Array(back.buffer).reverse().every((word, i) => word === words[i])).toBe(true);
  });

  test('a read lets the event loop turn, and outlives its tensor', async () => {
    const x = tf.fill([5000], 3);
    const reading = x.data();
    x.dispose();
    tf.fill([5000], 4).dispose();
    const { isSoftware } = tf.backend();
    expect({ isSoftware, values: new Set(await reading) }).toEqual({
      isSoftware: true,
      values: new Set([3]),
    });
  });

  test('one shader moves small data of every dtype, rank and stride', () => {
    tf.tidy(() => tf.transpose(whole([3, 5])));
    const { numShaders } = tf.memory();
    tf.tidy(() => tf.slice(whole([7, 3, 4], 1, 'int32'), 1, [2, 2, 2]));
    expect(tf.memory().numShaders).toBe(numShaders);
  });

  test('weights are repacked once, and the copy goes with them', () => {
    const before = tf.backend().gpu.textures.usedBytes;
    const [x, weights] = [whole([4, 8]), whole([8, 5])];
    const draws = () => {
      const { numDispatches } = tf.memory();
      tf.matMul(x, weights).dispose();
      return tf.memory().numDispatches - numDispatches;
    };
    expect([draws(), draws()]).toEqual([3, 2]);
    tf.dispose([x, weights]);
    expect(tf.backend().gpu.textures.usedBytes).toBe(before);
  });

  test('a loop that the driver cuts short gives NaN, and never a wrong number', () => {
    const count = portable('count', { n: param.int }, ({ n }) => fold(n, float(0), (sum) => sum.add(1)));
    const counted = (n) => count({ shape: [], dtype: 'float32' }, { n }).dataSync()[0];
    expect(counted(60_000)).toBe(60_000);
    expect(counted(70_000)).toBe(tf.backend().gpu.traits.cutsLoops ? NaN : 70_000);
  });

  test('a small device holds what fits its largest texture, and refuses more', async () => {
    registerDevice('small', { maxSide: 64, maxBuffers: 1 });
    await tf.setBackend('small');
    expect(
      tf
        .range(0, 16_384)
        .dataSync()
        .every((value, i) => value === i),
    ).toBe(true);
    const { numBytesInGPU } = tf.memory();
    expect(() => tf.fill([16_385], 1)).toThrow(/at most 16384 elements/);
    expect(() => tf.add([1], [2])).toThrow(/reads 2 tensors, but this WebGL device allows 1/);
    expect(tf.memory().numBytesInGPU).toBe(numBytesInGPU);
    tf.removeBackend('small');
  });

  /** The next `count` textures are not made. */
  function runOutOfMemory(count) {
    const gl = contextOfBackend();
    const spy = jest.spyOn(gl, 'texStorage2D');
    for (let i = 0; i < count; i++) spy.mockImplementationOnce(() => gl.setError(gl.OUT_OF_MEMORY));
  }

  test('when memory runs out, the pool is emptied for a second try', () => {
    tf.fill([100_000], 1).dispose();
    runOutOfMemory(1);
    const x = tf.fill([2 ** 22], 2);
    const { numBytesInGPU, numBytesInGPUAllocated } = tf.memory();
    expect(numBytesInGPUAllocated).toBe(numBytesInGPU);
    expect(x.dataSync().at(-1)).toBe(2);
  });

  test('when it is still out, the op fails and the backend goes on', () => {
    const kept = tf.fill([2], 5);
    runOutOfMemory(2);
    expect(() => tf.fill([2 ** 23], 2)).toThrow(/fill: the GPU has no room for 33554432 more bytes/);
    expect([...kept.dataSync()]).toEqual([5, 5]);
  });

  test('a small allocation that failed is found at the next read, and the backend can start again', async () => {
    runOutOfMemory(1);
    expect(await errorOf(() => tf.fill([777_777], 2).data())).toMatch(
      /ran out of memory.*setBackend\('webgl'\)/,
    );
    expect(await tf.setBackend('webgl')).toBe(true);
    expect([...tf.fill([1], 5).dataSync()]).toEqual([5]);
  });

  test('a shader that the driver rejects fails the read of all that came from it', () => {
    const gl = contextOfBackend();
    const { shaderSource } = gl;
    jest.spyOn(gl, 'shaderSource').mockImplementationOnce((shader, text) => shaderSource(shader, `${text}?`));
    const x = portable('doomed', {}, () => float(123))({ shape: [2], dtype: 'float32' }, {});
    expect(() => tf.neg(x).dataSync()).toThrow(/did not compile the kernel doomed: ERROR/);
    x.dispose();
    expect([...tf.neg([1, 2]).dataSync()]).toEqual([-1, -2]);
  });

  test('options and the context are refused at the wrong time', async () => {
    expect(() => configureWebGl({ context: {} })).toThrow(/must be a WebGL 2 context/);
    expect(() => configureWebGl({})).toThrow(/has started/);
    await tf.setBackend('cpu');
    expect(getWebGlContext).toThrow(/await setBackend\('webgl'\) first/);
  });

  testSharing((scene, ...args) => sharingScenes[scene](...args));
});
