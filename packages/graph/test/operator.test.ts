import * as tf from '@isotensor/core';
import '@isotensor/backend-cpu';
import { DeviceContext, Operator, OpRegistry, Scope } from '@isotensor/graph';

const { attr, defineOp } = tf;
const cpu = new DeviceContext('cpu');

defineOp({
  name: 'ScaledSplit',
  doc: 'The first two of xs, scaled and shifted.',
  inputs: { xs: { list: true }, k: {} },
  outputs: { ys: { list: true } },
  attrs: { scale: attr.float().default(1).greaterThan(0) },
  infer: ({ xs }) => xs.slice(0, 2).map(({ shape, dtype }) => ({ shape, dtype })),
});
const kernel = jest.fn(({ inputs: { xs, k }, attrs }) =>
  xs.slice(0, 2).map((x) => tf.add(tf.mul(x, attrs.scale), k)),
);
tf.registerKernel({ kernelName: 'ScaledSplit', backendName: 'cpu', kernelFunc: kernel });

const formats = { input_format: [0, 3, 4], output_format: [0, 2] };
const split = (attrs = {}, rest = {}) =>
  OpRegistry.createOp({
    type: 'ScaledSplit',
    inputs: ['x0', 'x1', 'x2', 'k0'],
    outputs: ['y0', 'y1'],
    attrs: { ...formats, ...attrs },
    ...rest,
  });

function filledScope() {
  const scope = new Scope();
  const values = { x0: [1, 2], x1: [[3]], x2: [0], k0: 10 };
  for (const [name, value] of Object.entries(values)) scope.createVariable(name).value = tf.tensor(value);
  return scope;
}

beforeEach(() => kernel.mockClear());

describe('createOp', () => {
  test('cuts the names into slots', () => {
    const op = split();
    expect(op.inputs('xs')).toEqual(['x0', 'x1', 'x2']);
    expect(op.input('k')).toBe('k0');
    expect(op.outputs('ys')).toEqual(['y0', 'y1']);
    expect(() => op.input('xs')).toThrow("Use inputs('xs')");
    expect(() => op.output('z')).toThrow('ScaledSplit: no output is called z, only ys');
  });

  test('needs offsets only where a slot is a list', () => {
    const op = OpRegistry.createOp({ type: 'Add', inputs: ['p', 'q'], outputs: ['r'] });
    expect([op.input('a'), op.input('b'), op.output('y')]).toEqual(['p', 'q', 'r']);
    expect(() => split({ input_format: undefined })).toThrow(/ScaledSplit.*input_format is missing/);
  });

  test('takes plain data, leaves it as it is, fills in defaults and runs nothing', () => {
    const desc = { type: 'ScaledSplit', inputs: ['a', 'b', 'c', 'd'], outputs: ['e', 'f'], attrs: formats };
    const copy = JSON.parse(JSON.stringify(desc));
    expect(OpRegistry.createOp(copy).attrs.scale).toBe(1);
    expect(copy).toEqual(desc);
    expect(split({ scale: 3.14 }).attrs.scale).toBe(3.14);
    expect(kernel).not.toHaveBeenCalled();
  });

  test.each([
    [() => OpRegistry.createOp({ type: 'Nope' }), /'Nope'/],
    [() => OpRegistry.createOp({ type: 'Cast', inputs: ['x'], outputs: ['y'] }), /Cast.*dtype is missing/],
    [() => split({ scale: -2 }), /ScaledSplit: scale must be greater than 0, but is -2/],
    [() => split({ scale: 'big' }), /ScaledSplit: scale must be a number/],
    [() => split({ input_format: [0, 2, 4] }), /ScaledSplit: the input k takes one name, but has 2/],
    [() => split({ input_format: [0, 4] }), /ScaledSplit: input_format must be 3 offsets/],
    [() => split({}, { outputs: ['y0'] }), /ScaledSplit: output_format .* to 1, the number of outputs/],
    [() => OpRegistry.createOp({ type: 'Add', inputs: ['a'], outputs: ['y'] }), /Add: expected 2 inputs.*1/],
    [() => OpRegistry.createOp({ type: 'Add', inputs: ['a', 'b'] }), /Add: expected 1 outputs.*0/],
  ])('names the op and the culprit (%#)', (create, message) => {
    expect(create).toThrow(message);
  });

  test('debugString shows type, inputs and outputs', () => {
    expect(split().debugString()).toBe('ScaledSplit(xs: [x0, x1, x2], k: k0) -> (ys: [y0, y1])');
  });
});

describe('Scope', () => {
  test('looks up through its parents', () => {
    const root = new Scope();
    const child = new Scope(new Scope(root));
    const x = root.createVariable('x');
    expect(x.value).toBeUndefined();
    expect(root.createVariable('x')).toBe(x);
    expect(child.getVariable('x')).toBe(x);
    expect(child.createVariable('x')).not.toBe(x);
    child.createVariable('y');
    for (const name of ['y', 'constructor', '__proto__']) expect(root.getVariable(name)).toBeUndefined();
  });

  test('owns what operators store, and borrows what is assigned', () => {
    const scope = filledScope();
    const before = tf.memory().numTensors;
    for (let i = 0; i < 3; i++) split().run(scope, cpu);
    expect(tf.memory().numTensors).toBe(before + 2);
    scope.dispose();
    expect(tf.memory().numTensors).toBe(before);
  });
});

describe('an operator with a kernel', () => {
  test('infers shapes without computing', () => {
    expect(split().inferShape(filledScope())).toEqual([
      { shape: [2], dtype: 'float32' },
      { shape: [1, 1], dtype: 'float32' },
    ]);
    expect(kernel).not.toHaveBeenCalled();
  });

  test('runs the kernel once, shows it the operator, and stores the outputs', () => {
    const parent = filledScope();
    const y0 = parent.createVariable('y0');
    const scope = new Scope(parent);
    const op = split({ scale: 2 });
    op.run(scope, cpu);
    expect(kernel).toHaveBeenCalledTimes(1);
    expect(kernel.mock.calls[0][0].op).toBe(op);
    expect(y0.value.arraySync()).toEqual([12, 14]);
    expect(scope.getVariable('y1').value.arraySync()).toEqual([[16]]);
    expect(parent.getVariable('y1')).toBeUndefined();
  });

  test('names a variable that has no value', () => {
    expect(() => split().run(new Scope(), cpu)).toThrow("ScaledSplit: the variable 'x0' has no value");
  });

  test('frees results that do not fit the outputs', () => {
    const scope = filledScope();
    const before = tf.memory().numTensors;
    const op = split({ output_format: [0, 1] }, { outputs: ['y0'] });
    expect(() => op.run(scope, cpu)).toThrow('2 results for 1 outputs');
    expect(tf.memory().numTensors).toBe(before);
  });

  test("without infer runs on an empty scope, on the device's backend", () => {
    defineOp({ name: 'Probe', inputs: { x: {} }, outputs: { y: {} } });
    const other = { dispose() {}, disposeData() {}, numDataIds: () => 0 };
    tf.registerBackend('other', () => other, -1);
    const probe = jest.fn(() => ({ dataId: {}, shape: [7], dtype: 'int32' }));
    tf.registerKernel({ kernelName: 'Probe', backendName: 'other', kernelFunc: probe });
    const [op, scope] = [OpRegistry.createOp({ type: 'Probe', inputs: ['x'], outputs: ['y'] }), new Scope()];

    expect(op.inferShape(scope)).toBeUndefined();
    op.run(scope, new DeviceContext('other'));
    expect(probe.mock.calls).toEqual([[{ inputs: { x: undefined }, attrs: {}, backend: other, op }]]);
    expect(scope.getVariable('y').value.shape).toEqual([7]);
    expect(tf.getBackend()).toBe('cpu');
    expect(() => op.run(scope, cpu)).toThrow(/'Probe' not registered for backend 'cpu'/);
  });
});

test('a class is initialised once, in createOp, after its fields are set', () => {
  const definition = defineOp({
    name: 'Logging',
    inputs: {},
    outputs: {},
    attrs: { n: attr.int().default(4) },
  });
  class Logging extends Operator {
    log = ['fields'];
    init() {
      this.log.push(`init ${this.attrs.n}`);
    }
    run(scope, device) {
      this.log.push(`run ${device.backendName}`);
    }
  }
  OpRegistry.register(definition, Logging);
  const op = OpRegistry.createOp({ type: 'Logging' });
  expect(op.log).toEqual(['fields', 'init 4']);
  op.run(new Scope(), cpu);
  expect(op.log).toEqual(['fields', 'init 4', 'run cpu']);
  expect(() => OpRegistry.register(definition, Logging)).toThrow("'Logging' has a class already");
  expect(() => OpRegistry.register(definition, Date)).toThrow('a class that extends Operator');
});
