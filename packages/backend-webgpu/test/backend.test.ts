import * as tf from '@isotensor/core';
import { configureWebGpu, getWebGpuDevice } from '@isotensor/backend-webgpu';
import { param, portable } from '@isotensor/kernels';
import { canRun } from '../../../tools/test/software-gpus';
import { traceWorkgroup } from '../../kernels/src/gpu/workgroup/frame';

const adding = (number) => portable('adding', { x: param.intTensor }, ({ x }) => x.at().add(number));
const call = (kernel, x) => kernel(x, { x });

test.each([
  [{ device: {} }, /must be a GPUDevice/],
  [{ powerPreference: 'fast' }, /'low-power', but is fast/],
])('configureWebGpu refuses %j', (options, pattern) => {
  expect(() => configureWebGpu(options)).toThrow(pattern);
});

(canRun('webgpu') ? describe : describe.skip)('the backend in Node', () => {
  beforeEach(async () => expect(await tf.setBackend('webgpu')).toBe(true));
  afterAll(() => tf.removeBackend('webgpu'));

  test('knows SwiftShader for a software GPU', () => {
    expect(tf.backend()).toMatchObject({ isSoftware: true, traits: { hasFastSharedMemory: false } });
  });

  test('a convolution over no channels is its bias, and a filter that met no pixel has no gradient', () => {
    const [x, filter] = [tf.zeros([1, 2, 1, 0]), tf.zeros([1, 1, 0, 2])];
    const y = tf.fused.conv2d({ x, filter, strides: 1, pad: 'same', bias: [-1, 3], activation: 'relu' });
    expect([...y.dataSync()]).toEqual([0, 3, 0, 3]);
    const gradient = tf.grad((weights) => tf.conv2d(tf.zeros([0, 2, 2, 1]), weights, 1, 'same'));
    expect([...gradient(tf.ones([1, 1, 1, 2])).dataSync()]).toEqual([0, 0]);
  });

  test('moving data keeps every bit', () => {
    const words = Int32Array.of(1, -(2 ** 31), 0x807fffff, 0x7f800001, 0xffc12345, 0x7f800000, 0, -1);
    const x = tf.tensor(new Float32Array(words.buffer), [2, 4]);
    const moved = tf.concat(tf.split(x.transpose().reverse(), 2)).reverse().transpose();
    const padded = tf.where(tf.ones([2, 4], 'bool'), moved, 0).pad([
      [0, 1],
      [0, 0],
    ]);
    expect(new Int32Array(padded.dataSync().buffer, 0, 8)).toEqual(words);
  });

  test.each([3, 3000])(
    'an upload of %d values does not overtake the commands that read its block',
    (size) => {
      const results = [1, 2, 3, 4].map((value) =>
        tf.tidy(() => tf.neg(tf.tensor(new Float32Array(size).fill(value)))),
      );
      expect(results.map((x) => x.dataSync()[size - 1])).toEqual([-1, -2, -3, -4]);
    },
  );

  test('a read gives the values of its time, though their block is used again at once', async () => {
    const reads = [1, 2, 3].map((value) => {
      const x = tf.fill([2000], value);
      const read = x.data();
      x.dispose();
      return read;
    });
    expect((await Promise.all(reads)).map((values) => values[1999])).toEqual([1, 2, 3]);
  });

  test('a long chain spans batches, and a second run of it allocates nothing', () => {
    const run = () =>
      tf.tidy(() => {
        let x = tf.scalar(0);
        for (let i = 1; i <= 300; i++) x = x.add(i);
        return x.dataSync()[0];
      });
    expect(run()).toBe(45150);
    const { numBytesInGPU, numBytesInGPUAllocated, numShaders, numDispatches } = tf.memory();
    expect(run()).toBe(45150);
    const same = { numBytesInGPU, numBytesInGPUAllocated, numShaders };
    expect(tf.memory()).toMatchObject({ ...same, numDispatches: numDispatches + 300 });
  });

  test('a launch of more than 65,535 groups reaches every element', () => {
    const count = traceWorkgroup('count', 1, (frame) => {
      const index = frame.globalThread();
      frame.buffer('int32', 'write').store(index, index);
    });
    const backend = tf.backend();
    const output = backend.allocate(70_000, 'int32');
    backend.launch(count, 70_000, [output], []);
    expect(backend.readSync(output).findIndex((value, i) => value !== i)).toBe(-1);
    backend.disposeData(output);
  });

  test('a tensor past the binding size is refused, and work goes on', () => {
    expect(() => tf.fill([2 ** 28 + 4], 1)).toThrow(/holds at most 268435456 elements/);
    expect([...tf.fill([2], 1).dataSync()]).toEqual([1, 1]);
  });

  test('a concat has more inputs than a shader has bindings', () => {
    const numbers = [...Array(100).keys()];
    expect([...tf.concat(numbers.map((number) => tf.fill([1], number))).dataSync()]).toEqual(numbers);
  });

  test('a kernel with too many arguments is refused', () => {
    const kernel = portable('many', { all: param.ints }, ({ all }) => all[0]);
    const run = () => kernel({ shape: [], dtype: 'int32' }, { all: Array(2000).fill(1) });
    expect(run).toThrow(/'many' has 20\d\d arguments/);
  });

  test('kernels with the same code share a shader', () => {
    const { numShaders } = tf.memory();
    const x = call(adding(5), call(adding(5), tf.scalar(1, 'int32')));
    expect([x.dataSync()[0], tf.memory().numShaders]).toEqual([11, numShaders + 1]);
  });

  test('a full cache forgets old shaders, once they have run, and compiles them again', () => {
    const { shaders } = tf.backend();
    Object.assign(shaders, { capacity: shaders.byCode.size });
    const kernels = Array.from({ length: shaders.capacity + 1 }, (_, i) => adding(100 + i));
    const { numShaders } = tf.memory();
    const x = [...kernels, kernels[0]].reduce((sum, kernel) => call(kernel, sum), tf.scalar(0, 'int32'));
    expect(x.dataSync()[0]).toBe(kernels.reduce((sum, _, i) => sum + 100 + i, 100));
    expect(tf.memory().numShaders).toBe(numShaders + kernels.length + 1);
    expect(shaders.byCode.size).toBeLessThanOrEqual(shaders.capacity);
  });

  test("GPU objects are refused without the app's device, with the remedy", () => {
    for (const use of [getWebGpuDevice, () => tf.ones([2]).dataToGPU()])
      expect(use).toThrow(/configureWebGpu\(\{ device \}\)/);
  });

  describe.each([
    ['a shader that does not compile', (device) => device.compile(1e6, 'bad', 'fn main(', ''), /WGSL/],
    ['a write out of range', (device, block) => device.write(block.id, new Int32Array(5000)), /does not fit/],
    ['a fault in the worker', (device) => device.run(Int32Array.of(1e6), Int32Array.of(0)), /worker failed/],
  ])('%s', (_, spoil, cause) => {
    test.each(['data', 'dataSync'])('makes %s throw, and the backend can start again', async (read) => {
      const x = tf.fill([2], 1).neg();
      spoil(tf.backend().connection, x.dataId.memory);
      await expect(async () => x[read]()).rejects.toThrow(cause);
      expect(() => x.neg()).toThrow(/was lost/);
      expect(await tf.setBackend('webgpu')).toBe(true);
      expect([...tf.fill([2], 3).neg().dataSync()]).toEqual([-3, -3]);
    });
  });
});
