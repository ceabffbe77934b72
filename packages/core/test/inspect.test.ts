import * as tf from '@isotensor/core';
import '@isotensor/backend-cpu';
import { expectValues, silenceWarnings, withKernel } from './support';

afterEach(() => {
  tf.disableDebugMode();
  jest.restoreAllMocks();
});

describe('the debug mode', () => {
  test('tells where the live tensors were made, the most bytes first', () => {
    const x = tf.ones([100]);
    tf.enableDebugMode();
    const leakSmall = () => tf.scalar(1);
    const leakLarge = () => tf.add(x, 1);
    for (let i = 0; i < 3; i++) {
      leakSmall();
      leakLarge();
      tf.tidy(() => void x.neg());
    }
    const { liveTensors } = tf.debugInfo();
    expect(liveTensors).toMatchObject([
      { op: 'add', count: 3, bytes: 1200 },
      { op: 'scalar', count: 3, bytes: 12 },
    ]);
    expect(liveTensors[0].stack.split('\n')[0]).toMatch(/inspect\.test\.ts/);
  });

  test("traces a leaked gradient to the caller's code", () => {
    tf.enableDebugMode();
    const leakGradient = () => tf.grad(tf.square)(3);
    leakGradient();
    expect(tf.debugInfo().liveTensors).toMatchObject([
      { count: 1, stack: expect.stringContaining('inspect.test.ts') },
    ]);
  });

  test('warns once, of the first op that gives a NaN', () => {
    const warn = silenceWarnings();
    tf.enableDebugMode();
    expectValues(tf.divNoNan([0], [0]), [0]);
    expect(tf.debugInfo().firstNaN).toBeUndefined();
    expectValues(tf.tensor([1, -1]).log().add(1), [1, NaN]);
    expect(tf.debugInfo().firstNaN).toMatchObject({ op: 'log', shape: [2], index: 1 });
    expect(warn.mock.calls).toEqual([[expect.stringMatching(/^log gave the first NaN.*inspect\.test/s)]]);
  });

  test.each([
    ['the gradient of Sqrt', () => tf.grad((x) => x.sqrt().mul(0))(0)],
    ['tensor', () => tf.tensor([NaN]).exp()],
    ['Log', () => tf.engine().runKernel('Log', { x: tf.scalar(-1) })],
  ])('finds a NaN from %s', (op, f) => {
    silenceWarnings();
    tf.enableDebugMode();
    f();
    expect(tf.debugInfo().firstNaN.op).toBe(op);
  });

  test('can be switched off, and starts afresh', () => {
    const warn = silenceWarnings();
    tf.enableDebugMode();
    tf.scalar(1);
    tf.disableDebugMode();
    tf.log(-1);
    expect(warn).not.toHaveBeenCalled();
    expect(tf.debugInfo).toThrow(/enableDebugMode/);
    tf.enableDebugMode();
    expect(tf.debugInfo().liveTensors).toEqual([]);
  });
});

describe('profile', () => {
  test('gives the bytes and the shapes of each kernel, and the peak', async () => {
    const [a, b] = [tf.ones([2, 3]), tf.ones([3])];
    const { numBytes, numTensors } = tf.memory();
    const info = await tf.profile(() => tf.tidy(() => a.add(b).add(b).neg()));
    expectValues(info.result, Array(6).fill(-3));
    expect(info).toMatchObject({
      newBytes: 24,
      newTensors: 1,
      peakBytes: numBytes + 72,
      kernelNames: ['Add', 'Neg'],
    });
    expect(info.kernels).toHaveLength(3);
    expect(info.kernels[1]).toEqual({
      name: 'Add',
      kernelTimeMs: expect.any(Number),
      bytesAdded: 24,
      tensorsAdded: 1,
      totalBytesSnapshot: numBytes + 48,
      totalTensorsSnapshot: numTensors + 2,
      inputShapes: [[2, 3], [3]],
      outputShapes: [[2, 3]],
      extraInfo: '',
    });
  });

  test('follows an async function, and nothing after a synchronous one', async () => {
    const x = tf.scalar(1);
    expect((await tf.profile(async () => (await x.neg()).exp())).kernelNames).toEqual(['Neg', 'Exp']);
    const pending = tf.profile(() => x.neg());
    x.exp();
    expect(await pending).toMatchObject({ kernelNames: ['Neg'], newTensors: 1 });
  });

  test('passes on what the function throws', async () => {
    await expect(tf.profile(() => tf.reshape([1], [2]))).rejects.toThrow(/do not fit/);
    await expect(tf.profile(5)).rejects.toThrow(/expected a function/);
  });
});

test('time and profile count the time in a kernel once, and apart from the rest', async () => {
  let clock = 0;
  jest.spyOn(performance, 'now').mockImplementation(() => clock);
  const slow = () => tf.neg((clock += 5));
  const f = () => {
    clock += 2;
    withKernel('Slow', slow, () => tf.engine().runKernel('Slow'));
  };
  expect(await tf.time(f)).toEqual({ kernelMs: 5, wallMs: 7 });
  expect((await tf.profile(f)).kernels).toMatchObject([{ name: 'Slow', kernelTimeMs: 5 }]);
});
