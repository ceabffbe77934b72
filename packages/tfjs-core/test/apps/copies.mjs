// Two installed copies, `require` and `import`, deep imports, and core itself, all in one process.
import { createRequire } from 'node:module';
import * as core from '@isotensor/core';
import * as first from '@tensorflow/tfjs-core';
import { decodeWeightsStream } from '@tensorflow/tfjs-core/dist/io/io_utils';
import * as ops from '@tensorflow/tfjs-core/dist/ops/ops_for_converter.js';
import { sum } from '@tensorflow/tfjs-core/dist/util';

const require = createRequire(import.meta.url);
const kernels = () => core.getKernelsForBackend('cpu').map(({ kernelFunc }) => kernelFunc);
const before = kernels();
const second = require('second-copy');
require('@tensorflow/tfjs-backend-cpu');
require('@tensorflow/tfjs-backend-webgpu');
require('@tensorflow/tfjs-layers');
await second.setBackend('tensorflow');

const same = (read) => read(first) === read(second);
const facts = {
  areTwoCopies: first.registerKernel !== second.registerKernel,
  requireIsImport: require('@tensorflow/tfjs-core').registerKernel === first.registerKernel,
  oneEngine: same((tf) => tf.engine()) && globalThis._tfengine === first.engine(),
  oneEnvironment: same((tf) => tf.env()),
  oneBackend: same((tf) => tf.backend()) && first.getBackend() === 'tensorflow',
  oneTensor: same((tf) => tf.Tensor) && first.Tensor === core.Tensor,
  kernelsStay: kernels().length === before.length && kernels().every((kernel) => before.includes(kernel)),
  deepImports:
    ops.add === first.add && decodeWeightsStream === first.io.decodeWeightsStream && sum([1, 2]) === 3,
};
console.log(JSON.stringify(facts));
