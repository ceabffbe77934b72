import '@isotensor/backend-cpu';
import * as tf from '@isotensor/core';
import { specs } from '../src/specs';
import { activate, runCase, selectCases } from '../src/suite';

// What core exports that is not an op on tensors. A name that is not listed here needs a spec.
const NOT_OPS = `
  attr defineOp util test_util train Rank Reduction upcastType sumOutType enclosingPowerOfTwo
  backend engine findBackend findBackendFactory getBackend ready registerBackend removeBackend setBackend
  getKernel getKernelsForBackend registerKernel unregisterKernel
  getGradient registerGradient unregisterGradient customGrad grad grads valueAndGrad valueAndGrads variableGrads
  dispose disposeVariables keep memory tidy tidyAsync buffer print
  debugInfo disableDebugMode enableDebugMode profile time nextFrame precompile env browser
`
  .trim()
  .split(/\s+/);

// These only ever see complex64, which core breaks down without asking the backend.
const BYPASSED_KERNELS = ['Complex', 'ComplexAbs', 'FFT', 'IFFT', 'FFT2D', 'IFFT2D'];

/** Each public function by its name, such as `image.resizeBilinear`. Classes have capitals. */
const publicOps = new Map(
  Object.entries(tf)
    .filter(([name]) => !NOT_OPS.includes(name) && /^[a-z]/.test(name))
    .flatMap(([name, value]) =>
      typeof value === 'object'
        ? Object.entries(value).map(([member, op]) => [`${name}.${member}`, op])
        : [[name, value]],
    ),
);

test('every public op has a spec, under one of its names', () => {
  const specified = new Set(specs.map(({ op }) => publicOps.get(op)));
  expect([...publicOps].filter(([, op]) => !specified.has(op)).map(([name]) => name)).toEqual([]);
});

test('every spec is of a public op', () => {
  expect(specs.map(({ op }) => op).filter((op) => !publicOps.has(op))).toEqual([]);
});

test('the exceptions are all still exported', () => {
  expect(NOT_OPS.filter((name) => !(name in tf))).toEqual([]);
});

test('no two cases share an address', () => {
  const addresses = selectCases({}).map(({ address }) => address);
  expect(addresses.filter((address, i) => addresses.indexOf(address) !== i)).toEqual([]);
});

test('the specs reach every registered kernel', async () => {
  await activate('cpu');
  const kernels = tf
    .getKernelsForBackend('cpu')
    .filter(({ kernelName }) => !BYPASSED_KERNELS.includes(kernelName));
  const unreached = new Set(kernels.map(({ kernelName }) => kernelName));
  for (const config of kernels) {
    const kernelFunc = (args) => {
      unreached.delete(config.kernelName);
      return config.kernelFunc(args);
    };
    tf.unregisterKernel(config.kernelName, 'cpu');
    tf.registerKernel({ ...config, kernelFunc });
  }
  const cases = selectCases({}).filter(({ kind }) => kind === 'values' || kind.endsWith('gradient'));
  // A few inputs reach most kernels. More are drawn only while some are left.
  for (const runs of [1, 4]) {
    for (const each of cases) if (unreached.size > 0) await runCase(each, { runs });
  }
  expect([...unreached]).toEqual([]);
});
