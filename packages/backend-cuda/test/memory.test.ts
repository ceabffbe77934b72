import * as tf from '@isotensor/core';
import { float, param, portable } from '@isotensor/kernels';
import { MAX_MODULES } from '../src/device/modules';
import { describeOnStandIn, NOTHING, start, stop } from './stand-in';

const bytesOf = ({ buffer, byteOffset, byteLength }) => Buffer.from(buffer, byteOffset, byteLength);

/** Floats with every kind of bits, signalling NaNs among them. */
function noise(length, seed = 1) {
  const bits = new Int32Array(length);
  for (let i = 0; i < length; i++) bits[i] = Math.imul(i + seed, 2654435761);
  return new Float32Array(bits.buffer);
}

describeOnStandIn('copies', () => {
  test.each([1025, 2 ** 19, 2 ** 19 + 1, 5 * 2 ** 20 + 3])('of %d floats keep every bit', async (length) => {
    const machine = start();
    const values = noise(length);
    const x = tf.tensor(values);
    expect(bytesOf(x.dataSync()).equals(bytesOf(values))).toBe(true);
    expect(bytesOf(await x.data()).equals(bytesOf(values))).toBe(true);
    x.dispose();
    expect(machine.reports).toEqual([]);
  });

  test('that still wait in the stream are not overwritten by later ones', () => {
    const machine = start();
    const inputs = Array.from({ length: 40 }, (_, seed) => noise(100_001, seed));
    const tensors = inputs.map((values) => tf.tensor(values));
    expect(tensors.every((x, i) => bytesOf(x.dataSync()).equals(bytesOf(inputs[i])))).toBe(true);
    expect(machine.calls.cuEventSynchronize).toBeGreaterThan(0);
    tf.dispose(tensors);
  });
});

describeOnStandIn('data()', () => {
  test('lets the event loop turn, and makes no call that blocks', async () => {
    const machine = start({ polls: 20 });
    const x = tf.fill([2000], 3);
    let turns = 0;
    const turn = () => turns++ < 10 && setImmediate(turn);
    setImmediate(turn);
    expect((await x.data())[1999]).toBe(3);
    expect(turns).toBeGreaterThan(10);
    expect([machine.calls.cuStreamSynchronize, machine.calls.cuEventSynchronize]).toEqual([
      undefined,
      undefined,
    ]);
    x.dispose();
  });

  test('gives the values of its moment, though the memory is used again at once', async () => {
    start();
    const reads = [1, 2, 3].map((value) => {
      const x = tf.fill([2000], value);
      const read = x.data();
      x.dispose();
      return read;
    });
    expect((await Promise.all(reads)).map((values) => values[0])).toEqual([1, 2, 3]);
  });

  test('is answered though the backend is removed meanwhile', async () => {
    const machine = start({ polls: 5 });
    const x = tf.fill([2000], 4);
    const read = x.data();
    x.dispose();
    stop();
    expect((await read)[1999]).toBe(4);
    expect([machine.usage(), machine.reports]).toEqual([NOTHING, []]);
  });
});

describeOnStandIn('the caches', () => {
  test('leave a steady loop nothing to ask of the driver but its work', async () => {
    const machine = start();
    const step = async () => {
      const y = tf.tidy(() => tf.tensor(new Float32Array(3000)).add(1).exp().sum());
      await y.data();
      y.dispose();
    };
    await step();
    const [usage, { cuMemAlloc }, { numShaders, numDispatches }] = [
      machine.usage(),
      machine.calls,
      tf.memory(),
    ];
    for (let i = 0; i < 20; i++) await step();
    expect([machine.usage(), machine.calls.cuMemAlloc]).toEqual([usage, cuMemAlloc]);
    expect(tf.memory()).toMatchObject({ numBytesInGPU: 0, numShaders, numDispatches: 21 * numDispatches });
  });

  test('are given back, though something else keeps the context', async () => {
    const machine = start();
    machine.openDriver().cuDevicePrimaryCtxRetain(new BigUint64Array(1), 0);
    const x = tf.neg([1, 2]);
    await x.data();
    stop();
    expect(machine.usage()).toEqual({ ...NOTHING, contexts: 1 });
    expect(x.arraySync()).toEqual([-1, -2]);
    x.dispose();
  });

  const run = (kernel, args = {}) => tf.tidy(() => kernel({ shape: [], dtype: 'float32' }, args).arraySync());

  test('share a module among variants with the same code', () => {
    start();
    const kernel = portable('same', { mode: param.constant() }, () => float(5));
    expect(['a', 'b'].map((mode) => run(kernel, { mode }))).toEqual([5, 5]);
    expect(tf.memory().numShaders).toBe(1);
  });

  test('keep the modules that were used last, and load others again', () => {
    const machine = start({ memoryBytes: 2 ** 22 });
    const kernels = Array.from({ length: MAX_MODULES + 1 }, (_, i) => portable('one', {}, () => float(i)));
    for (const kernel of kernels.slice(0, -1)) kernel({ shape: [], dtype: 'float32' }, {}).dispose();
    expect([0, MAX_MODULES, 0, 1].map((i) => run(kernels[i]))).toEqual([0, MAX_MODULES, 0, 1]);
    expect(tf.memory().numShaders).toBe(MAX_MODULES + 2);
    expect(machine.usage().modules).toBeLessThan(MAX_MODULES);
    expect(machine.reports).toEqual([]);
  });
});

describeOnStandIn('a backend that was disposed of by hand', () => {
  test('refuses to touch what it has freed', () => {
    const machine = start();
    tf.tidy(() => tf.neg(noise(2000)).dataSync());
    tf.backend().dispose();
    expect(() => tf.tensor(noise(2000))).toThrow(/has been disposed of/);
    expect([machine.usage(), machine.reports]).toEqual([NOTHING, []]);
  });
});

describeOnStandIn('other code on the thread', () => {
  test('may change the current context between ops', () => {
    const driver = start().openDriver();
    const x = tf.neg([1]);
    driver.cuCtxSetCurrent(0);
    const y = tf.neg(x);
    driver.cuCtxSetCurrent(0);
    expect(y.arraySync()).toEqual([1]);
    tf.dispose([x, y]);
  });
});
