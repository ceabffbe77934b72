import * as tf from '@isotensor/core';
import '@isotensor/backend-cpu';
import {
  bareBackend,
  expectThrowsCleanly,
  expectValues,
  growth,
  removeAfterEach,
  withKernel,
} from './support';

removeAfterEach('one', 'two');

const run = (...args) => tf.engine().runKernel(...args);
const bareResult = () => ({ dataId: {}, shape: [2, 3], dtype: 'float32' });
const register = (backendName, more = {}) =>
  tf.registerKernel({ kernelName: 'Mine', backendName, kernelFunc: bareResult, ...more });

describe('registering', () => {
  test('a kernel can be found, listed and unregistered', () => {
    register('one');
    expect(tf.getKernel('Mine', 'one').kernelFunc).toBe(bareResult);
    expect(tf.getKernel('Mine', 'two')).toBeUndefined();
    expect(tf.getKernelsForBackend('one').map(({ kernelName }) => kernelName)).toEqual(['Mine']);
    tf.unregisterKernel('Mine', 'one');
    expect(tf.getKernelsForBackend('one')).toEqual([]);
    expect(() => tf.unregisterKernel('Mine', 'one')).toThrow(/'Mine'.*'one'.*not registered/);
  });

  test('one name twice on a backend throws, and the first stays', () => {
    register('one');
    expect(() => register('one', { kernelFunc: () => [] })).toThrow(/already registered/);
    expect(tf.getKernel('Mine', 'one').kernelFunc).toBe(bareResult);
  });

  test('one name on two backends gets each its own backend object', () => {
    const kernelFunc = jest.fn(bareResult);
    const backends = { one: bareBackend(), two: bareBackend() };
    for (const [name, backend] of Object.entries(backends)) {
      tf.registerBackend(name, () => backend);
      register(name, { kernelFunc });
      tf.setBackend(name);
      run('Mine', {}, {});
      expect(kernelFunc.mock.lastCall[0].backend).toBe(backend);
    }
  });

  test('a kernel without a function is refused', () => {
    expect(() => register('one', { kernelFunc: undefined })).toThrow(/kernelFunc/);
  });
});

describe('runKernel', () => {
  test('passes inputs, attributes and the backend, and wraps a dataId that the backend never saw', () => {
    const backend = bareBackend();
    const kernelFunc = jest.fn(bareResult);
    const x = tf.scalar(1);
    tf.registerBackend('one', () => backend);
    register('one', { kernelFunc });
    tf.setBackend('one');

    const y = run('Mine', { x }, { k: 5 });
    const [{ inputs, attrs }] = kernelFunc.mock.lastCall;
    expect(inputs.x).toBe(x);
    expect(attrs).toEqual({ k: 5 });
    expect(y).toBeInstanceOf(tf.Tensor);
    expect([y.shape, y.dtype]).toEqual([[2, 3], 'float32']);
    const { dataId } = kernelFunc.mock.results[0].value;
    expect(y.dataId).toBe(dataId);
    expect(growth(() => y.dispose())).toEqual([-1, -1, -24]);
    expect(backend.disposeData.mock.calls).toEqual([[dataId]]);
  });

  test('wraps a list of results', () => {
    tf.registerBackend('one', bareBackend);
    register('one', { kernelFunc: () => [bareResult(), { dataId: {}, shape: [], dtype: 'int32' }] });
    tf.setBackend('one');
    expect(run('Mine', {}, {}).map(({ shape, dtype }) => [shape, dtype])).toEqual([
      [[2, 3], 'float32'],
      [[], 'int32'],
    ]);
  });

  test('a kernel may call ops and kernels, and what else it made is freed', () => {
    const x = tf.tensor([1, 2]);
    const kernel = ({ inputs }) => run('Add', { a: tf.mul(inputs.x, 3), b: tf.neg(inputs.x) });
    withKernel('Mine', kernel, () => {
      expect(growth(() => expectValues(run('Mine', { x }), [2, 4]))).toEqual([1, 1, 8]);
    });
  });

  test.each([
    ['its input', (x) => x],
    ['the facts of its input', ({ dataId, shape, dtype }) => ({ dataId, shape, dtype })],
  ])('a kernel that returns %s gives a tensor of its own', (_, result) => {
    const x = tf.tensor([1, 2]);
    const y = withKernel(
      'Mine',
      ({ inputs }) => result(inputs.x),
      () => run('Mine', { x }),
    );
    x.dispose();
    expectValues(y, [1, 2]);
  });

  test('a tensor that a kernel keeps outlives its result', () => {
    let cached;
    withKernel(
      'Mine',
      () => (cached ??= tf.keep(tf.scalar(7))),
      () => {
        run('Mine').dispose();
        expectValues(run('Mine'), [7]);
      },
    );
  });

  test('an unknown kernel names itself, the backend and the backends that have it', () => {
    register('one');
    register('two');
    expect(() => run('Mine', {}, {})).toThrow(/'Mine'.*'cpu'.*one, two/);
    expect(() => run('Nowhere', {}, {})).toThrow(/'Nowhere'.*'cpu'.*No backend has it/);
  });

  test('inputs must be tensors', () => {
    withKernel('Mine', bareResult, () =>
      expectThrowsCleanly(() => run('Mine', { x: [1] }), /x must be a tensor/),
    );
  });

  test.each([
    ['throws', () => tf.ones([2]).reshape([3]), /do not fit/],
    ['returns nonsense', () => [tf.ones([2]), 5], /'Mine' must return/],
  ])('a kernel that %s leaks nothing', (_, kernel, message) => {
    withKernel('Mine', kernel, () => expectThrowsCleanly(() => run('Mine'), message));
  });
});

describe('built-in kernels', () => {
  function callsOf(kernelName, f) {
    const spy = jest.fn(tf.getKernel(kernelName, 'cpu').kernelFunc);
    withKernel(kernelName, spy, f);
    return spy.mock.calls.map(([args]) => args);
  }

  test.each([
    ['Add', () => tf.add([1], [2]), ['a', 'b'], {}],
    ['BatchMatMul', () => tf.matMul([[1]], [[2]], true), ['a', 'b'], { transposeA: true, transposeB: false }],
    ['ScatterNd', () => tf.scatterND([[1]], [2], [3]), ['indices', 'updates'], { shape: [3] }],
    ['Concat', () => tf.concat([[1], [2]]), ['xs'], { axis: 0 }],
    ['Reshape', () => tf.reshape([1, 2], [2, 1]), ['x'], { shape: [2, 1] }],
  ])("%s has TensorFlow.js's names, and can be wrapped", (name, f, inputNames, attrs) => {
    const calls = callsOf(name, f);
    expect(calls).toHaveLength(1);
    expect(Object.keys(calls[0].inputs).sort()).toEqual(inputNames);
    expect(calls[0].attrs).toMatchObject(attrs);
  });

  test('one can be registered again under another name', () => {
    const inputs = { a: tf.tensor([[1], [2]]), b: tf.tensor([10, 20]) };
    withKernel('Plus', tf.getKernel('Add', 'cpu').kernelFunc, () => {
      expect(run('Plus', inputs, {}).arraySync()).toEqual([
        [11, 21],
        [12, 22],
      ]);
    });
  });

  test('a replacement takes effect on the next call, and so does its removal', () => {
    expectValues(tf.add(2, 3), [5]);
    withKernel('Add', tf.getKernel('Multiply', 'cpu').kernelFunc, () => expectValues(tf.add(2, 3), [6]));
    expectValues(tf.add(2, 3), [5]);
  });

  test.each([
    ['Add', tf.add, [2, 1, 3], [3]],
    ['Add', tf.add, [0, 3], [3]],
    ['BatchMatMul', tf.matMul, [2, 3], [3, 4]],
    ['BatchMatMul', tf.matMul, [2, 0], [0, 4]],
  ])("%s gets the caller's shapes (%#)", (name, op, a, b) => {
    const [{ inputs }] = callsOf(name, () => op(tf.ones(a), tf.ones(b)));
    expect([inputs.a.shape, inputs.b.shape]).toEqual([a, b]);
  });
});
