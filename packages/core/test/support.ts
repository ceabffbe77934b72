import * as tf from '@isotensor/core';

export function counts() {
  const { numTensors, numDataBuffers, numBytes } = tf.memory();
  return [numTensors, numDataBuffers, numBytes];
}

/** How far `f` moves numTensors, numDataBuffers and numBytes. */
export function growth(f) {
  const before = counts();
  f();
  return counts().map((count, i) => count - before[i]);
}

export function expectThrowsCleanly(f, message) {
  expect(growth(() => expect(f).toThrow(message))).toEqual([0, 0, 0]);
}

export function expectValues(tensor, expected, epsilon = 1e-5) {
  tf.test_util.expectArraysClose(tensor.dataSync(), expected, epsilon);
}

export function silenceWarnings() {
  return jest.spyOn(console, 'warn').mockImplementation(() => {});
}

/** The least that a backend can be. */
export function bareBackend() {
  return { dispose: jest.fn(), disposeData: jest.fn(), numDataIds: () => 0 };
}

/** A backend that stores values, and has no kernels. */
export function storingBackend() {
  const buffers = new Map();
  return {
    buffers,
    dispose: jest.fn(),
    disposeData: (id) => expect(buffers.delete(id)).toBe(true),
    numDataIds: () => buffers.size,
    readSync: (id) => buffers.get(id).slice(),
    write(values) {
      const id = {};
      buffers.set(id, values.slice());
      return id;
    },
  };
}

/** After each test, removes the backends of these names with their kernels, and returns to the CPU. */
export function removeAfterEach(...names) {
  afterEach(async () => {
    for (const name of names) {
      if (tf.findBackendFactory(name)) tf.removeBackend(name);
      for (const { kernelName } of tf.getKernelsForBackend(name)) tf.unregisterKernel(kernelName, name);
    }
    await tf.setBackend('cpu');
    jest.restoreAllMocks();
  });
}

/** Gives the CPU backend a kernel while `f` runs, in place of any that it has of that name. */
export function withKernel(kernelName, kernelFunc, f) {
  const original = tf.getKernel(kernelName, 'cpu');
  if (original) tf.unregisterKernel(kernelName, 'cpu');
  tf.registerKernel({ kernelName, backendName: 'cpu', kernelFunc });
  try {
    return f();
  } finally {
    tf.unregisterKernel(kernelName, 'cpu');
    if (original) tf.registerKernel(original);
  }
}
