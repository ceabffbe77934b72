import * as tf from '@isotensor/core';
import '@isotensor/backend-cpu';
import { counts, expectThrowsCleanly, expectValues, growth } from './support';

afterEach(tf.disposeVariables);

const mix = (old, sample, decay) => decay * old + (1 - decay) * sample;

// Each rule in float64: the step for gradient g at time t, from 1, with its state s.
const RULES = [
  ['sgd', [0.1], (g) => 0.1 * g],
  ['momentum', [0.1, 0.5], (g, s) => 0.1 * (s.a = 0.5 * s.a + g)],
  ['momentum', [0.1, 0.5, true], (g, s) => 0.1 * (g + 0.5 * (s.a = 0.5 * s.a + g))],
  ['adagrad', [0.1, 0.2], (g, s) => (0.1 * g) / Math.sqrt(0.2 + (s.a += g * g))],
  [
    'adadelta',
    [0.5, 0.8, 0.01],
    (g, s) => {
      const delta = g * Math.sqrt((s.b + 0.01) / ((s.a = mix(s.a, g * g, 0.8)) + 0.01));
      s.b = mix(s.b, delta * delta, 0.8);
      return 0.5 * delta;
    },
  ],
  [
    'rmsprop',
    [0.1, 0.8, 0.5, 0.01],
    (g, s) => (s.b = 0.5 * s.b + (0.1 * g) / Math.sqrt((s.a = mix(s.a, g * g, 0.8)) + 0.01)),
  ],
  [
    'rmsprop',
    [0.1, 0.8, 0.5, 0.01, true],
    (g, s) => {
      const variance = (s.a = mix(s.a, g * g, 0.8)) - (s.c = mix(s.c, g, 0.8)) ** 2;
      return (s.b = 0.5 * s.b + (0.1 * g) / Math.sqrt(variance + 0.01));
    },
  ],
  [
    'adam',
    [0.1, 0.8, 0.9, 0.01],
    (g, s, t) => {
      const [mean, squares] = [(s.a = mix(s.a, g, 0.8)), (s.b = mix(s.b, g * g, 0.9))];
      return (0.1 * (mean / (1 - 0.8 ** t))) / (Math.sqrt(squares / (1 - 0.9 ** t)) + 0.01);
    },
  ],
  [
    'adamax',
    [0.1, 0.8, 0.9, 0.01, 0.1],
    (g, s, t) => {
      const [mean, peak] = [(s.a = mix(s.a, g, 0.8)), (s.b = Math.max(0.9 * s.b, Math.abs(g)))];
      return ((0.1 / (1 + 0.1 * (t - 1))) * (mean / (1 - 0.8 ** t))) / (peak + 0.01);
    },
  ],
];

describe.each(RULES)('%s %j', (name, args, rule) => {
  const make = () => tf.train[name](...args);
  const descend = (optimizer, variables, steps) => {
    const cost = () => tf.addN(variables.map((v) => v.abs().square().sum()));
    for (let i = 0; i < steps; i++) optimizer.minimize(cost);
  };
  const expected = (steps, starts) =>
    starts.map((x) => {
      const state = { a: 0, b: 0, c: 0 };
      for (let t = 1; t <= steps; t++) x -= rule(2 * x, state, t);
      return x;
    });

  test('follows its formula, with flat memory, and gives everything back', () => {
    const x = tf.tensor([1, -2]).variable();
    const before = counts();
    const optimizer = make();
    descend(optimizer, [x], 2);
    expect(growth(() => descend(optimizer, [x], 3))).toEqual([0, 0, 0]);
    expectValues(x, expected(5, [1, -2]));
    expect(optimizer.iterations).toBe(5);
    optimizer.dispose();
    // The first step parted the variable from the tensor that it began as.
    expect(counts()).toEqual([before[0], before[1] + 1, before[2] + 8]);
  });

  test('trains the two parts of a complex variable as two numbers', () => {
    const z = tf.complex(1, -2).variable();
    descend(make(), [z], 3);
    expectValues(z, expected(3, [1, -2]));
  });

  test.each(['the same', 'rebuilt'])(
    'goes on from its config and weights with %s variables',
    async (kind) => {
      const first = make();
      let variables = [tf.tensor([1, -2]).variable(), tf.scalar(3).variable()];
      descend(first, variables, 2);
      const type = first.constructor;
      const second = type.fromConfig(type, JSON.parse(JSON.stringify(first.getConfig())));
      await second.setWeights(await first.getWeights());
      await second.setWeights(await second.getWeights());
      first.dispose();
      if (kind === 'rebuilt') variables = variables.map((v) => v.variable());
      descend(second, variables, 2);
      expectValues(tf.concat(variables.map((v) => v.flatten())), expected(4, [1, -2, 3]));
    },
  );
});

test('state follows a variable by its name, whichever variables a step takes', () => {
  const [a, b] = [tf.scalar(0).variable(true, 'a'), tf.scalar(0).variable(true, 'b')];
  const optimizer = tf.train.momentum(1, 0.5);
  optimizer.applyGradients({ a: tf.scalar(8), b: null });
  optimizer.applyGradients([
    { name: 'b', tensor: tf.scalar(1) },
    { name: 'a', tensor: tf.scalar(0) },
  ]);
  expectValues(tf.stack([a, b]), [-12, -1]);
});

test('weights are named by variable and slot', async () => {
  const [a, b] = [tf.scalar(1).variable(true, 'layer/a'), tf.scalar(2).variable(true, 'b')];
  const optimizer = tf.train.adam();
  optimizer.minimize(() => a.mul(b));
  const names = (await optimizer.getWeights()).map(({ name }) => name);
  expect(names).toEqual(['iter', 'layer/a/m', 'b/m', 'layer/a/v', 'b/v']);
});

test('minimize returns the cost before the step, and keeps to varList', () => {
  const [a, b] = [tf.scalar(2).variable(), tf.scalar(3).variable()];
  expectValues(
    tf.train.sgd(0.5).minimize(() => a.mul(b), true, [a]),
    [6],
  );
  expectValues(tf.stack([a, b]), [0.5, 3]);
});

test('the learning rate and the momentum can change between steps', () => {
  const x = tf.scalar(0).variable();
  const optimizer = tf.train.momentum(1, 0);
  optimizer.minimize(() => x.neg());
  optimizer.setLearningRate(10);
  optimizer.setMomentum(0.5);
  optimizer.minimize(() => x.neg());
  expectValues(x, [16]);
});

test('a bad gradient changes no variable', () => {
  const a = tf.scalar(1).variable(true, 'a');
  tf.ones([2]).variable(true, 'b');
  const [optimizer, one] = [tf.train.adam(), tf.scalar(1)];
  expectThrowsCleanly(() => optimizer.applyGradients({ a: one, b: one }), /'b' must be float32 \[2\]/);
  expectThrowsCleanly(() => optimizer.applyGradients({ a: one, c: one }), /no live variable is named 'c'/);
  expectValues(a, [1]);
  expect(optimizer.iterations).toBe(0);
});

test('weights that do not fit are refused', async () => {
  const a = tf.scalar(1).variable(true, 'a');
  const optimizer = tf.train.adagrad(0.1);
  await expect(optimizer.setWeights([])).rejects.toThrow(/getWeights/);
  await optimizer.setWeights([
    { name: 'iter', tensor: tf.scalar(1) },
    { name: 'a/accumulator', tensor: tf.ones([2]) },
  ]);
  expectThrowsCleanly(() => optimizer.minimize(() => a.square()), /'a' is float32 \[\].*\[2\]/);
});

test('settings are checked', () => {
  expect(() => tf.train.sgd()).toThrow(/SGD: learningRate must be a finite number/);
  expect(() => tf.train.adam(0.1, NaN)).toThrow(/beta1/);
  expect(() => tf.train.momentum(0.1, 0.9, 'yes')).toThrow(/useNesterov must be true or false/);
});
