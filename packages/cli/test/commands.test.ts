import * as tf from '@isotensor/core';
import { at, expectFailure, file, isotensor, jsonOf, modelOf, node, placeholder } from './scratch';

const model = modelOf(
  placeholder('image', [-1, -1, -1, 3]),
  node('squared', 'Square', 'image'),
  node('bent', 'Tanh', 'squared'),
  node('y', 'Square', 'bent'),
);

/** Another backend like the CPU's, with some kernels replaced. */
function registerCopy(name, replaced = {}) {
  tf.registerBackend(name, tf.findBackendFactory('cpu'), 0);
  for (const { kernelName, kernelFunc } of tf.getKernelsForBackend('cpu')) {
    tf.registerKernel({ kernelName, backendName: name, kernelFunc: replaced[kernelName] ?? kernelFunc });
  }
}

registerCopy('faithful');
registerCopy('sloppy', { Tanh: ({ inputs }) => tf.sin(inputs.x) });
registerCopy('poisoned', { Tanh: ({ inputs }) => tf.fill(inputs.x.shape, NaN) });
registerCopy('miscounting', { Add: ({ inputs }) => tf.sub(inputs.a, inputs.b) });
tf.registerBackend('absent', () => Promise.reject(new Error('Install a driver.')), 0);

describe('the command line', () => {
  test.each(['run', 'inspect', 'bench', 'compare', 'doctor'])('%s has help', async (name) => {
    const { code, stdout } = await isotensor([name, '--help']);
    expect(code).toBe(0);
    for (const part of ['--backend', '--json', `\n  isotensor ${name}`]) expect(stdout).toContain(part);
  });

  test.each([
    [2, 'Usage: isotensor', []],
    [2, 'Did you mean inspect?', ['inspekt']],
    [2, "missing required argument 'model'", ['run']],
    [2, 'a whole number from 1', ['bench', model, '--runs', '0']],
    [2, "There is no backend 'metal'", ['run', model, '--backend', 'metal']],
    [1, "The backend 'absent' does not start. Install a driver.", ['run', model, '--backend', 'absent']],
    [1, 'there is no such file', ['inspect', at('absent.pb'), '--json']],
    [1, 'Cannot import', ['inspect', model, '--import', at('absent.mjs')]],
  ])('ends with code %i and: %s', (code, message, args) => expectFailure(args, code, message));

  test('shows progress on a terminal, beside the result', async () => {
    const { stdout, stderr } = await isotensor(['bench', model, '--runs=1', '--shape=1,2,2,3', '--json'], {
      isTTY: true,
    });
    expect(stderr).toMatch(/Loading [░█]+ \d+%[^]*Timing/);
    expect(JSON.parse(stdout).runs).toBe(1);
  });
});

describe('inspect', () => {
  test('tells the inputs, outputs and ops', async () => {
    expect(await jsonOf('inspect', model)).toMatchObject({
      inputs: [{ name: 'image', dtype: 'float32', shape: [-1, -1, -1, 3] }],
      outputs: [{ name: 'y' }],
      ops: { Square: 2, Tanh: 1 },
      unsupported: [],
    });
    expect((await isotensor(['inspect', model])).stdout).toMatch(
      /image +float32 +\[\?, \?, \?, 3][^]*2 +Square[^]*All ops/,
    );
  });

  test('lists all that is unsupported, and can look at a part', async () => {
    const exotic = modelOf(
      placeholder('x', []),
      node('a', 'Neg', 'x'),
      node('b', 'Foo', 'a'),
      node('c', 'Bar\n', 'b'),
    );
    expect((await isotensor(['inspect', exotic])).stdout).toMatch(
      /Unsupported.*\n +Foo +1 node.*\n +Bar\\u000a +1 node/,
    );
    expect((await jsonOf('inspect', exotic, '--to', 'a')).unsupported).toEqual([]);
  });
});

describe('bench', () => {
  test('makes up inputs, and ranks the ops', async () => {
    const { inputs, runs, minMs, medianMs, maxMs, ops, nodes } = await jsonOf('bench', model, '--runs', '4');
    expect([inputs[0].shape, runs]).toEqual([[1, 224, 224, 3], 4]);
    expect(0 < minMs && minMs <= medianMs && medianMs <= maxMs).toBe(true);
    expect(Object.fromEntries(ops.map(({ op, nodes }) => [op, nodes]))).toEqual({ Square: 2, Tanh: 1 });
    expect(nodes).toEqual(nodes.toSorted((a, b) => b.ms - a.ms));
  });

  test('takes shapes and files, and asks for a shape that the model does not tell', async () => {
    const vague = modelOf(
      placeholder('a'),
      placeholder('b', [-1], 'DT_STRING'),
      node('y', 'Neg', 'a'),
      node('z', 'Identity', 'b'),
    );
    await expectFailure(['bench', vague], 2, "does not tell the shape of 'a'");
    const { stdout } = await isotensor([
      'bench',
      vague,
      '-n',
      '1',
      '--shape',
      'a=2,5',
      '-i',
      `b=${file('b.txt', 'b')}`,
    ]);
    expect(stdout).toMatch(/b +string +\[1] .*b\.txt\n +a +float32 +\[2, 5] +made up[^]*Slowest ops/);
  });
});

describe('compare', () => {
  const compare = (...args) => ['compare', model, '--shape', '1,4,4,3', ...args];

  test('finds that like backends agree', async () => {
    expect(await jsonOf(...compare('--backend', 'faithful'))).toMatchObject({
      backends: ['cpu', 'faithful'],
      agree: true,
      nodes: 3,
      outputs: [{ name: 'y', error: 0 }],
    });
  });

  test.each(['sloppy', 'poisoned'])('names the first node where a %s one parts', async (name) => {
    const { code, stdout } = await isotensor(compare('-b', 'faithful', '-b', name));
    expect(stdout).toContain("They part at node 'bent' (Tanh), number 2 of 3");
    expect(code).toBe(3);
  });

  test('allows a given error', async () => {
    expect((await jsonOf(...compare('-b', 'cpu,sloppy', '--tolerance', '0.5'))).largestError).toBeGreaterThan(
      0.01,
    );
  });
});

describe('doctor', () => {
  test.each([
    ['cpu', 0, '✓ cpu     works'],
    ['absent', 1, '✗ absent  Install a driver.'],
    ['miscounting', 1, 'It starts, but computes [15,35] for [19,39]'],
  ])('examines %s', async (name, code, message) => {
    expect(await isotensor(['doctor', '-b', name])).toEqual({
      code,
      stderr: '',
      stdout: expect.stringContaining(message),
    });
  });
});
