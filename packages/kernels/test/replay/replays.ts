// What holds for replays on every backend that records.
import * as tf from '@isotensor/core';
import { Replayer } from '@isotensor/core/internal';

/** Small whole numbers, which differ from seed to seed. */
export function numbers(shape, seed = 0, dtype = 'float32') {
  const hash = (_, i) => Math.imul(i + 31 * seed + 1, 2654435761) >>> 29;
  return tf.tensor(Array.from({ length: tf.util.sizeFromShape(shape) }, hash), shape, dtype);
}

/** `calls` counts the plain runs and the rehearsals. */
export function replayed(body) {
  const plain = (inputs) => tf.tidy(() => [body(...inputs)].flat().map((x) => x.clone()));
  const replayer = new Replayer((inputs) => (subject.calls++, plain(inputs)));
  const contents = (tensors) => tensors.map((x) => [x.shape, x.dtype, [...x.dataSync()]]);
  const subject = {
    calls: 0,
    run: (...inputs) => replayer.run(inputs),
    dispose: () => replayer.dispose(),
    /** Compares some runs with plain ones, bit for bit. */
    agrees(inputsOf, runs = 4) {
      for (let seed = 0; seed < runs; seed++) {
        tf.tidy(() => {
          const inputs = inputsOf(seed);
          expect(contents(replayer.run(inputs))).toEqual(contents(plain(inputs)));
        });
      }
      return subject;
    },
  };
  return subject;
}

function usage() {
  const { numTensors, numBytes, numBytesInGPU } = tf.memory();
  return { numTensors, numBytes, numBytesInGPU, buffers: tf.backend().numDataIds() };
}

const PROGRAMS = {
  'a network': () => {
    const [filter, weights, bias] = [numbers([3, 3, 2, 5]), numbers([5, 7]), numbers([7])];
    const body = (x) => tf.conv2d(x, filter, 1, 'same').mean([1, 2]).matMul(weights).add(bias).mul(0.5);
    return [body, (seed) => [numbers([2, 4, 4, 2], seed)]];
  },
  'products of inputs and of temporaries': () => [
    (a, b) => [a.matMul(b), a.matMul(a.add(b)), tf.matMul(b, a, false, true), a.matMul(tf.eye(5))],
    (seed) => [numbers([5, 5], seed), numbers([5, 5], seed + 9)],
  ],
  'outputs that are an input, a constant, values from the host, or the same twice': () => {
    const constant = numbers([2]);
    const body = (x, _unused) => {
      const y = x.add(1);
      return [x.reshape([3, 1]), constant, tf.tensor([4, 5]), y, y, y.add(y)];
    };
    return [body, (seed) => [numbers([3], seed), numbers([2], seed)]];
  },
  'an input that is at first another input, and a constant too': () => {
    const constant = numbers([3], 7);
    const inputsOf = (seed) =>
      seed < 2 ? [constant, constant] : [numbers([3], seed), numbers([3], seed + 1)];
    return [(a, b) => a.mul(3).add(b).mul(constant), inputsOf];
  },
  'one weight in more shapes than are cached': () => {
    const weights = numbers([12]);
    const body = (x) => [2, 3, 4].map((rows) => x.reshape([-1, rows]).matMul(weights.reshape([rows, -1])));
    return [body, (seed) => [numbers([12], seed)]];
  },
  'empty tensors': () => [
    (x, none) => [none.add(1), tf.concat([x, none.add(2)]), none.sum().add(x)],
    (seed) => [numbers([3], seed), numbers([0])],
  ],
  'sorting, and sums by index that are long for some inputs': () => [
    (x, ids) => [tf.topk(x, 3).indices, tf.unsortedSegmentSum(x.mul(0.1), ids, 8), tf.gather(x, ids)],
    (seed) => [numbers([40], seed), seed === 2 ? tf.zeros([40], 'int32') : numbers([40], seed, 'int32')],
  ],
};

export function testReplays() {
  beforeEach(() => tf.engine().startScope());
  afterEach(() => tf.engine().endScope());

  test.each(Object.keys(PROGRAMS))('replays equal plain runs, and leak nothing: %s', (name) => {
    const [body, inputsOf] = PROGRAMS[name]();
    const subject = replayed(body).agrees(inputsOf, 1);
    const before = usage();
    subject.agrees(inputsOf, 5);
    expect([subject.calls, usage()]).toEqual([2, before]);
    subject.dispose();
    expect(usage()).toEqual(before);
  });

  test('results outlive later replays and the recording', () => {
    const subject = replayed((x) => x.add(1).add(1).add(1));
    const results = Array.from({ length: 12 }, (_, i) => subject.run(tf.tensor([i, 0]))[0]);
    subject.dispose();
    expect(results.map((y) => y.arraySync())).toEqual(results.map((_, i) => [i + 3, 3]));
  });

  test('a run that reads what it computed stays plain', () => {
    const subject = replayed((x) => x.add(x.add(1).dataSync()[0])).agrees((seed) => [numbers([3], seed)], 1);
    const before = usage();
    subject.agrees((seed) => [numbers([3], seed)], 6);
    expect(usage()).toEqual(before);
  });

  test("a user's kernel takes the place of a recorded one, and is called once in each run", () => {
    const subject = replayed((x) => x.neg()).agrees((seed) => [numbers([3], seed)]);
    const original = tf.getKernel('Neg', tf.getBackend());
    let count = 0;
    tf.unregisterKernel('Neg', original.backendName);
    tf.registerKernel({ ...original, kernelFunc: () => tf.tensor([++count, 0, 0]) });
    try {
      expect([1, 2, 3, 4].map(() => subject.run(numbers([3]))[0].dataSync()[0])).toEqual([1, 2, 3, 4]);
    } finally {
      tf.unregisterKernel('Neg', original.backendName);
      tf.registerKernel(original);
      subject.dispose();
    }
  });

  test('the profiler and a gradient see every op', async () => {
    const subject = replayed((x) => x.mul(3)).agrees((seed) => [numbers([3], seed)]);
    const x = numbers([3]);
    expect((await tf.profile(() => subject.run(x))).kernelNames).toContain('Multiply');
    expect(
      tf
        .grad((y) => subject.run(y)[0])(x)
        .arraySync(),
    ).toEqual([3, 3, 3]);
    subject.dispose();
  });

  test('setbacks that lie far apart do not add up', () => {
    const subject = replayed((x) => x.neg());
    const [x, kernel] = [numbers([3]), tf.getKernel('Neg', tf.getBackend())];
    const use = (config) => (tf.unregisterKernel('Neg', tf.getBackend()), tf.registerKernel(config));
    const calls = [0, 1, 2, 3, 4].map(() => {
      use({ ...kernel, kernelFunc: (args) => kernel.kernelFunc(args) });
      subject.run(x);
      use(kernel);
      subject.calls = 0;
      for (let run = 0; run < 12; run++) tf.dispose(subject.run(x));
      return subject.calls;
    });
    expect(Math.max(...calls)).toBeLessThanOrEqual(2);
    subject.dispose();
  });

  test('a constant that is gone is not read', () => {
    const constant = numbers([3]);
    const subject = replayed((x) => x.add(constant)).agrees((seed) => [numbers([3], seed)]);
    constant.dispose();
    expect(() => subject.run(numbers([3]))).toThrow('is disposed');
  });

  test('bad indices among the inputs are refused, and the recording goes on', () => {
    const table = numbers([8]);
    const inputsOf = (seed) => [numbers([3], seed, 'int32')];
    const subject = replayed((ids) => tf.gather(table, ids)).agrees(inputsOf);
    const bad = tf.tensor([0, 2 ** 30, 1], [3], 'int32');
    const before = usage();
    expect(() => subject.run(bad)).toThrow('indices must be in [0, 8), but found 1073741824');
    expect(usage()).toEqual(before);
    expect(subject.agrees(inputsOf).calls).toBe(3);
  });
}
