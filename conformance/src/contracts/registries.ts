import * as tf from '@isotensor/core';
import type { Case } from '../case';
import { contracts, expectEqual, expectError, expectValues, lendKernel } from './contract';
import type { Defer } from './contract';

const KERNEL = 'ConformanceProbe';
const OTHER_BACKEND = 'conformance-probe';

const inputOf = ({ inputs }: tf.KernelArgs): tf.Tensor => inputs.x as tf.Tensor;
const runProbe = (x: tf.Tensor, attrs = {}): tf.Tensor => tf.engine().runKernel(KERNEL, { x }, attrs, [x]);

/** The backend's own `Add`. Without one, the op says that it is missing. */
function builtInAdd(): tf.KernelConfig {
  tf.add(1, 1);
  return tf.getKernel('Add', tf.getBackend()) as tf.KernelConfig;
}

/** Switches to a second backend, which keeps its values in a map and has no kernels. */
async function switchAway(defer: Defer): Promise<string> {
  const subject = tf.getBackend();
  const buffers = new Map<object, tf.TypedArray>();
  const other: tf.Backend = {
    write: (values) => {
      const dataId = {};
      buffers.set(dataId, values.slice());
      return dataId;
    },
    readSync: (dataId) => (buffers.get(dataId) as tf.TypedArray).slice(),
    disposeData: (dataId) => buffers.delete(dataId),
    numDataIds: () => buffers.size,
    dispose: () => buffers.clear(),
  };
  tf.registerBackend(OTHER_BACKEND, () => other, -Infinity);
  defer(async () => {
    await tf.setBackend(subject);
    tf.removeBackend(OTHER_BACKEND);
  });
  await tf.setBackend(OTHER_BACKEND);
  return subject;
}

const kernelContracts = contracts('registerKernel', {
  'a kernel gets inputs, attributes and the backend'(defer) {
    const x = tf.tensor([1, 2]);
    lendKernel(defer, KERNEL, (args) => {
      expectEqual('Its input is the tensor', inputOf(args) === x, true);
      expectEqual('Its attributes', args.attrs, { factor: 3 });
      expectEqual('Its backend is the active one', args.backend === tf.backend(), true);
      return x;
    });
    return expectValues('Its result', runProbe(x, { factor: 3 }), [1, 2]);
  },

  'a result may have a dataId that the backend has never seen'(defer) {
    lendKernel(defer, KERNEL, () => ({ dataId: {}, shape: [2, 3], dtype: 'int32' }));
    const { shape, dtype } = runProbe(tf.scalar(1));
    expectEqual('The result', { shape, dtype }, { shape: [2, 3], dtype: 'int32' });
  },

  'a kernel may call ops, and what else it made is freed'(defer) {
    lendKernel(defer, KERNEL, (args) => tf.add(tf.add(inputOf(args), 1), inputOf(args)));
    const x = tf.tensor([1, 2]);
    const before = tf.backend().numDataIds();
    const y = runProbe(x);
    expectEqual('New buffers', tf.backend().numDataIds() - before, 1);
    return expectValues('The result', y, [3, 5]);
  },

  'an unknown kernel is named, with the backends that have it'(defer) {
    lendKernel(defer, KERNEL, inputOf, { backendName: OTHER_BACKEND });
    expectError('Running it', () => runProbe(tf.scalar(1)), KERNEL, tf.getBackend(), OTHER_BACKEND);
  },

  'a name is registered once, and set up at once on a live backend'(defer) {
    const seen: boolean[] = [];
    lendKernel(defer, KERNEL, inputOf, { setupFunc: (backend) => seen.push(backend === tf.backend()) });
    expectEqual('Calls of setupFunc with the backend', seen, [true]);
    expectError('Registering it twice', () => lendKernel(defer, KERNEL, inputOf), KERNEL);
  },

  'a built-in kernel works under another name'(defer) {
    lendKernel(defer, KERNEL, builtInAdd().kernelFunc);
    const sum: tf.Tensor = tf.engine().runKernel(KERNEL, { a: tf.tensor([1, 2]), b: tf.tensor([10]) });
    return expectValues('Add', sum, [11, 12]);
  },

  'a built-in kernel can be wrapped, and sees the shapes of the call'(defer) {
    const original = builtInAdd();
    const shapes: unknown[] = [];
    tf.unregisterKernel('Add', original.backendName);
    // It has been set up already, and stays so.
    defer(() => tf.registerKernel({ ...original, setupFunc: undefined }));
    lendKernel(defer, 'Add', ({ inputs, attrs, backend }) => {
      shapes.push((inputs.a as tf.Tensor).shape);
      return original.kernelFunc({ inputs, attrs, backend });
    });
    tf.add(tf.tensor([], [0, 3]), 1);
    const sum = tf.add(tf.tensor([1, 2], [1, 2, 1]), 1);
    expectEqual('The shapes that reached it', shapes.map(String), ['0,3', '1,2,1']);
    return expectValues('Add', sum, [2, 3]);
  },
});

const backendContracts = contracts('setBackend', {
  async 'tensors move between backends on first use'(defer) {
    const values = { float32: [1.5, -0, NaN], int32: [2 ** 31 - 1, -(2 ** 31), 0], bool: [1, 0, 1] };
    const tensors = Object.entries(values).map(([dtype, list]) => tf.tensor(list, [3], dtype as tf.DataType));
    const subject = await switchAway(defer);
    for (const backendName of [OTHER_BACKEND, subject]) {
      await tf.setBackend(backendName);
      lendKernel(defer, KERNEL, inputOf, { backendName });
      const before = tf.backend().numDataIds();
      const moved = tensors.map((x) => runProbe(x));
      expectEqual(`Buffers that came to ${backendName}`, tf.backend().numDataIds() - before, tensors.length);
      for (const [i, list] of Object.values(values).entries())
        await expectValues(backendName, moved[i], list);
    }
  },
});

const storageContracts = contracts('tensor', {
  async 'values are copied on the way in and on the way out'() {
    const source = new Float32Array([1, 2, 3]);
    const x = tf.tensor(source);
    source.fill(7);
    (x.dataSync() as Float32Array).fill(8);
    ((await x.data()) as Float32Array).fill(9);
    await expectValues('The tensor', x, [1, 2, 3]);
  },

  async 'each dtype is read as its own typed array'() {
    const arrays = { float32: 'Float32Array', int32: 'Int32Array', bool: 'Uint8Array' };
    for (const [dtype, name] of Object.entries(arrays)) {
      const x = tf.tensor([1, 0], [2], dtype as tf.DataType);
      const names = [x.dataSync(), await x.data()].map(({ constructor }) => constructor.name);
      expectEqual(`dataSync() and data() of ${dtype}`, names, [name, name]);
    }
  },

  async 'a read that has begun outlasts the tensor'() {
    const x = tf.tensor([1, 2, 3]);
    const reading = x.data();
    x.dispose();
    tf.tensor([7, 7, 7]);
    expectEqual('The values', Array.from((await reading) as Float32Array), [1, 2, 3]);
  },
});

function lendGradient(defer: Defer, gradFunc: tf.GradConfig<tf.Tensor>['gradFunc']): void {
  tf.registerGradient({ kernelName: KERNEL, gradFunc });
  defer(() => tf.unregisterGradient(KERNEL));
}

const gradientContracts = contracts('registerGradient', {
  'a gradient gets dy, the saved tensors and the attributes'(defer) {
    const x = tf.tensor([1, 2]);
    lendKernel(defer, KERNEL, (args) => tf.add(inputOf(args), 1));
    lendGradient(defer, (dy, [saved], attrs) => {
      expectEqual('The shape of dy', dy.shape, [2]);
      expectEqual("The saved tensor has the input's dataId", saved.dataId === x.dataId, true);
      expectEqual('The attributes', attrs, { factor: 3 });
      return { x: () => tf.add(dy, saved) };
    });
    return expectValues(
      'The gradient',
      tf.grad((t) => runProbe(t, { factor: 3 }))(x, tf.tensor([10, 20])),
      [11, 22],
    );
  },

  'a kernel without one is named'(defer) {
    lendKernel(defer, KERNEL, inputOf);
    const differentiate = (): unknown => tf.grad((x) => runProbe(x))(tf.scalar(1), tf.scalar(1));
    expectError('Differentiating it', differentiate, `gradient function not found for ${KERNEL}`);
  },
});

export const registryContracts: Case[] = [
  ...kernelContracts,
  ...backendContracts,
  ...storageContracts,
  ...gradientContracts,
];
