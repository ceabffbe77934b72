// Where the drop-in's engine follows TensorFlow.js, and core's does not.
import * as core from '@isotensor/core';
import * as tf from '@isotensor/tfjs-core';
import fc from 'fast-check';
import { real } from './real';

let warn;
beforeEach(async () => {
  warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
  await tf.setBackend('cpu');
});
afterEach(() => jest.restoreAllMocks());

const run = (...args) => tf.engine().runKernel(...args);
const counts = (library) =>
  ['numTensors', 'numDataBuffers', 'numBytes'].map((name) => library.memory()[name]);
const added = (library, before) => counts(library).map((count, i) => count - before[i]);

function withKernel(config, body) {
  const { kernelName, backendName } = config;
  const previous = tf.getKernel(kernelName, backendName);
  tf.registerKernel(config);
  try {
    tf.tidy(body);
  } finally {
    tf.unregisterKernel(kernelName, backendName);
    if (previous) tf.registerKernel(previous);
  }
}

test('complex tensors are counted as TensorFlow.js counts them', () => {
  const story = (library) => {
    const before = counts(library);
    const [re, im] = [library.tensor([1, 2, 3]), library.tensor([4, 5, 6])];
    const made = [re, im, library.complex(re, im), library.complex([1, 2, 3], [1, 2, 3])];
    made.push(library.add(made[2], made[3]), library.clone(made[3]), library.real(made[3]));
    return [added(library, before), ...made.map((tensor) => (tensor.dispose(), added(library, before)))];
  };
  expect(story(tf)).toEqual(story(real));
});

test("core's own counts stay as they are", () => {
  const before = counts(core);
  const z = tf.complex([1, 2], [3, 4]);
  expect(added(core, before)).toEqual([3, 3, 16]);
  z.dispose();
});

test('a kernel that is registered twice is replaced with a warning, and core still refuses', () => {
  const original = core.getKernel('Square', 'cpu').kernelFunc;
  const config = { kernelName: 'Square', backendName: 'cpu', kernelFunc: ({ inputs }) => tf.neg(inputs.x) };
  withKernel(config, () => {
    expect(warn).toHaveBeenCalledTimes(1);
    expect(tf.square([3]).arraySync()).toEqual([-3]);
    expect(tf.getKernel('Square', 'cpu').kernelFunc).toBe(config.kernelFunc);
    expect(() => core.registerKernel(config)).toThrow('already registered');
  });
  expect(core.getKernel('Square', 'cpu').kernelFunc).toBe(original);
});

test("an app's own _FusedMatMul stays, although TensorFlow.js's list opens with that name", () => {
  withKernel({ kernelName: '_FusedMatMul', backendName: 'cpu', kernelFunc: () => tf.fill([1, 1], 7) }, () => {
    expect(tf.fused.matMul({ a: [[1]], b: [[1]] }).arraySync()).toEqual([[7]]);
  });
});

test('a kernel of a list gets a bare array, and can wrap the built-in one', () => {
  const { kernelFunc: builtIn } = tf.getKernel('Concat', 'cpu');
  const kernelFunc = (args) => builtIn({ ...args, inputs: args.inputs.toReversed() });
  withKernel({ kernelName: 'Concat', backendName: 'cpu', kernelFunc }, () => {
    expect(tf.concat([[1], [2]]).arraySync()).toEqual([2, 1]);
  });
});

test.each([
  ['makeTensorInfo', (backend, values, shape) => backend.makeTensorInfo(shape, 'float32', values)],
  ['makeOutput', (backend, values, shape) => backend.makeOutput(values, shape, 'float32')],
  [
    'write',
    (backend, values, shape) => ({
      dataId: backend.write(values, shape, 'float32'),
      shape,
      dtype: 'float32',
    }),
  ],
  [
    'an output that is filled afterwards',
    (backend, values, shape) => {
      const output = backend.makeTensorInfo(shape, 'float32', new Float32Array(values.length));
      backend.data.get(output.dataId).values.set(values);
      backend.disposeIntermediateTensorInfo(backend.makeTensorInfo([1], 'int32', [0]));
      return output;
    },
  ],
])("a kernel written for TensorFlow.js's CPU backend runs: %s", (_, output) => {
  const kernelFunc = ({ inputs: { x }, backend }) => {
    expect(backend).toBe(tf.backend());
    expect(backend.bufferSync(x).get(1)).toBe(2);
    return output(
      backend,
      backend.data.get(x.dataId).values.map((value) => value ** 3),
      x.shape,
    );
  };
  const before = counts(tf);
  withKernel({ kernelName: 'Cube', backendName: 'cpu', kernelFunc }, () => {
    expect(
      run('Cube', { x: tf.tensor([1, 2]) })
        .add(1)
        .arraySync(),
    ).toEqual([2, 9]);
  });
  expect(counts(tf)).toEqual(before);
});

test("runKernel saves what the gradient's registration names, whatever else it is handed", () => {
  const gradFunc = (dy, [x]) => ({ x: () => dy.mul(x) });
  tf.registerGradient({ kernelName: 'Same', inputsToSave: ['x'], gradFunc });
  withKernel({ kernelName: 'Same', backendName: 'cpu', kernelFunc: ({ inputs }) => inputs.x }, () => {
    const gradient = tf.grad((x) => run('Same', { x }, {}, [tf.tensor([100])]));
    expect(gradient([3]).arraySync()).toEqual([3]);
  });
  tf.unregisterGradient('Same');
});

test("an app's gradient replaces ours quietly, for a list too", () => {
  const ours = tf.getGradient('AddN');
  const config = { kernelName: 'AddN', gradFunc: (dy) => ({ 0: () => dy.mul(2), 1: () => dy.mul(3) }) };
  const gradients = () =>
    tf
      .grads((a, b) => tf.addN([a, b]))([[1], [1]])
      .map((x) => x.arraySync());
  tf.registerGradient(config);
  expect(tf.getGradient('AddN')).toBe(config);
  expect(gradients()).toEqual([[2], [3]]);
  tf.registerGradient(ours);
  expect(gradients()).toEqual([[1], [1]]);
  expect(warn).not.toHaveBeenCalled();
});

test("every kernel of TensorFlow.js's CPU backend can be run", () => {
  const isUnknown = (name) => {
    try {
      run(name, {}, {});
    } catch ({ message }) {
      return message.includes('not registered');
    }
  };
  expect(isUnknown('Nonsense')).toBe(true);
  expect(real.getKernelsForBackend('cpu').filter(({ kernelName }) => isUnknown(kernelName))).toEqual([]);
});

test.each(['wasm', 'tensorflow'])("'%s' is a name of the CPU backend", async (name) => {
  const cpu = tf.backend();
  expect(await tf.setBackend(name)).toBe(true);
  await tf.ready();
  expect([tf.getBackend(), tf.engine().backendName, core.getBackend()]).toEqual([name, name, 'cpu']);
  expect(tf.findBackend(name)).toBe(cpu);
  expect(Object.keys(tf.engine().registryFactory)).toContain(name);
  expect(tf.getKernelsForBackend(name).map(({ kernelName }) => kernelName)).toContain('Mod');
  withKernel({ kernelName: 'One', backendName: name, kernelFunc: () => tf.scalar(1) }, () => {
    expect(run('One').arraySync()).toBe(1);
  });
});

test('a GPU backend that is not installed says how to get it, and the CPU stays', async () => {
  expect(await tf.setBackend('webgl')).toBe(false);
  expect(warn.mock.calls[0][0]).toContain('@isotensor/backend-webgl');
  expect(tf.getBackend()).toBe('cpu');
});

test('the CPU backend can be removed and registered again, and copied under another name', async () => {
  const [x, factory] = [tf.tensor([2]), tf.findBackendFactory('cpu')];
  tf.removeBackend('cpu');
  expect(tf.registerBackend('cpu', factory)).toBe(true);
  expect(x.square().arraySync()).toEqual([4]);
  tf.registerBackend('twin', factory, 0);
  tf.copyRegisteredKernels('cpu', 'twin');
  await tf.setBackend('twin');
  expect([tf.getBackend(), x.square().arraySync()]).toEqual(['twin', [4]]);
  tf.removeBackend('twin');
});

test("a stranger's backend on KernelBackend and DataStorage works, compiled to ES5 too", async () => {
  function Plain() {
    tf.KernelBackend.call(this);
    this.data = new tf.DataStorage(this, tf.engine());
  }
  Object.setPrototypeOf(Plain.prototype, tf.KernelBackend.prototype);
  Object.assign(Plain.prototype, {
    write(values) {
      const dataId = {};
      this.data.set(dataId, values.slice());
      return dataId;
    },
    readSync(dataId) {
      return this.data.get(dataId).slice();
    },
    disposeData(dataId) {
      return this.data.delete(dataId);
    },
    dispose() {},
  });
  const x = tf.tensor([1, 2]);
  tf.registerBackend('plain', () => new Plain(), 0);
  await tf.setBackend('plain');
  const kernelFunc = ({ inputs: { x }, backend }) => {
    const negated = backend.data.get(x.dataId).map((value) => -value);
    return { dataId: backend.write(negated), shape: x.shape, dtype: x.dtype };
  };
  withKernel({ kernelName: 'Neg', backendName: 'plain', kernelFunc }, () => {
    expect(x.neg().arraySync()).toEqual([-1, -2]);
  });
  expect(tf.backend().data.numDataIds()).toBe(1);
  tf.removeBackend('plain');
  expect(x.arraySync()).toEqual([1, 2]);
});

test('tidy lets a promise through, and core does not', async () => {
  const complain = jest.spyOn(console, 'error').mockImplementation(() => {});
  expect(await tf.tidy(async () => tf.scalar(3).arraySync())).toBe(3);
  expect(complain).toHaveBeenCalledTimes(1);
  expect(() => core.tidy(async () => 3)).toThrow('promise');
});

test("a layer's mask goes with its tensor", () => {
  const [x, mask] = [tf.ones([1]), tf.ones([1], 'bool')];
  x.kerasMask = mask;
  expect(x.kerasMask).toBe(mask);
  tf.dispose(x);
  expect([x.isDisposed, mask.isDisposed]).toEqual([true, true]);
});

test('an optimizer of the app finds its variables in the engine', () => {
  class Halving extends tf.Optimizer {
    applyGradients(gradients) {
      for (const name in gradients) {
        const variable = tf.engine().registeredVariables[name];
        variable.assign(variable.sub(gradients[name].div(4)));
      }
    }
  }
  const x = tf.variable(tf.scalar(4), true, 'x');
  new Halving().minimize(() => x.square());
  expect([x.arraySync(), Object.keys(tf.engine().registeredVariables)]).toEqual([2, ['x']]);
  expect(tf.train.sgd(1)).toBeInstanceOf(tf.Optimizer);
  x.dispose();
});

test("flags are declared before use, and a page's address can set them", async () => {
  const env = new tf.Environment({ location: { search: '?tfjsflags=A:true,B:2' } });
  const hook = jest.fn();
  env.registerFlag('B', () => 1, hook);
  env.registerFlag('SLOW', async () => 'done');
  expect([env.getNumber('B'), hook.mock.calls]).toEqual([2, [[2]]]);
  expect(() => env.get('SLOW')).toThrow('getAsync');
  expect(await env.getAsync('SLOW')).toBe('done');
  expect(() => env.set('constructor', 1)).toThrow('no flag');
  for (const name in real.env().flagRegistry) expect(tf.env().flagRegistry).toHaveProperty(name);
});

describe("the conventions of TensorFlow.js's ops are kept", () => {
  const plain = async (library, call) => {
    const tensors = library.tensor_util.getTensorsInContainer(await call(library));
    const rounded = (x) => Array.from(x.dataSync(), (value) => value.toFixed?.(4) ?? value);
    return tensors.map((x) => [x.dtype, [...x.shape], rounded(x)]);
  };
  const expectSame = async (call) => expect(await plain(tf, call)).toEqual(await plain(real, call));
  const matrix = [[1, 5, 3], [4, 2, 6]]; // prettier-ignore

  test.each([
    (t) => t.floorDiv([7.5, -7], 2),
    (t) => t.engine().runKernel('FloorDiv', { a: t.tensor([7]), b: t.tensor([2]) }),
    (t) => t.searchSorted([1, 2, 3], [2], 'right'),
    (t) => t.lowerBound([[[1, 2]], [[2, 3]]], [[[2]], [[2]]]),
    (t) => t.engine().runKernel('Pack', [t.scalar(1), t.scalar(2)], { axis: 0 }),
    (t) => t.engine().runKernel('Einsum', [t.tensor(matrix)], { equation: 'ij->j' }),
    (t) => [t.argMax(matrix, [1]), t.expandDims(matrix, [0]), t.concat([matrix, matrix], [1])],
    (t) => [t.sum(matrix, 0, 1), t.matMul(matrix, matrix, 0, 1), t.slice([1, 2, 3], 0.5, 2)],
    (t) => [t.reshape(matrix, Int32Array.of(3, 2)), t.zeros(Int32Array.of(2))],
    (t) => [
      t.tensor([1, '2', null, undefined]),
      t.tensor2d([['1', 2]], [1, 2], 'int32'),
      t.scalar('1', 'float32'),
    ],
    (t) => [t.tensor(['1', '2']), t.tensor1d([true, false]), t.tensor([Float32Array.of(1), [2]])],
  ])('case %#', expectSame);

  test('non-max suppression', () => {
    const coordinate = fc.integer({ min: 0, max: 3 });
    const box = fc.record({
      corners: fc.tuple(coordinate, coordinate, coordinate, coordinate),
      score: coordinate,
    });
    const options = [
      fc.integer({ min: 0, max: 9 }),
      fc.constantFrom(0, 0.25, 0.5, undefined),
      fc.constantFrom(0, undefined),
    ];
    const kind = fc.constantFrom(['', undefined], ['Padded', true], ['Padded', false], ['WithScore', 0.5]);
    const property = fc.asyncProperty(
      fc.array(box, { minLength: 1 }),
      fc.tuple(...options),
      kind,
      fc.constantFrom('', 'Async'),
      (boxes, limits, [form, last], waiting) =>
        expectSame((t) => {
          const inputs = [boxes.map(({ corners }) => corners), boxes.map(({ score }) => score)];
          return t.image[`nonMaxSuppression${form}${waiting}`](...inputs, ...limits, last);
        }),
    );
    return fc.assert(property, { seed: 1, numRuns: 200 });
  });

  test('the chained methods take the loose spellings too', () => {
    const x = tf.tensor(matrix);
    expect(x.argMax([-1]).arraySync()).toEqual([1, 2]);
    expect(x.concat(x, [1]).expandDims([0]).sum(1, 1).shape).toEqual([1, 1, 6]);
    expect(x.expandDims(2).resizeBilinear(Int32Array.of(1, 1), 1).shape).toEqual([1, 1, 1]);
    expect(() => x.argMax([0, 1])).toThrow('axis');
    expect(Object.keys(tf.Tensor.prototype)).toEqual([]);
  });

  test('and core keeps its own', () => {
    expect(core.floorDiv([7], 2).dtype).toBe('float32');
    expect(core.searchSorted([1, 2], [2]).shape).toEqual([1]);
    expect(() => core.argMax(matrix, [1])).toThrow('axis');
  });
});
