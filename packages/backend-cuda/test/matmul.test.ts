import * as tf from '@isotensor/core';
import { configureCuda } from '@isotensor/backend-cuda';
import { firstDifference, valuesOn } from '../../kernels/test/language/devices';
import { CONSTANTS } from '../src/driver/constants';
import { gemmOf } from '../src/matmul/cublas';
import { describeOnStandIn, start, wholeNumbers as whole } from './stand-in';

function expectAsOnCpu(compute) {
  const [expected, found] = ['cpu', 'cuda'].map((backend) => valuesOn(backend, compute).map((x) => x + 0));
  expect(firstDifference(found, expected)).toBeUndefined();
}

const TRANSPOSES = [false, true].flatMap((a) => [false, true].map((b) => [a, b]));

function product([m, k, n], [transposeA, transposeB], [batchA, batchB] = [[], []]) {
  const a = whole(...batchA, ...(transposeA ? [k, m] : [m, k]));
  return tf.matMul(a, whole(...batchB, ...(transposeB ? [n, k] : [k, n])), transposeA, transposeB);
}

const fused = (activation, [m, k, n]) =>
  tf.fused.matMul({
    a: whole(2, m, k),
    b: whole(2, k, n),
    bias: whole(n),
    activation,
    preluActivationWeights: whole(n),
  });

/** How TF32 shows: 1 + 2⁻¹² has no room in it. */
const fine = () => valuesOn('cuda', () => tf.matMul(tf.fill([64, 8], 1 + 2 ** -12), tf.ones([8, 64])))[0];
const [IN_FLOAT32, IN_TF32] = [8 + 2 ** -9, 8];

describeOnStandIn('with cuBLAS', () => {
  let machine;
  beforeEach(() => void (machine = start({ hasBlas: true })));
  const calls = () => machine.calls.cublasSgemmStridedBatched ?? 0;

  test('one call makes each product, whatever its transposes and batches', () => {
    const batches = [
      [[], []],
      [[3], [3]],
      [
        [2, 3],
        [2, 3],
      ],
      [[1], [3]],
      [[3], [1]],
    ];
    const sizes = [
      [3, 5, 7],
      [1, 5, 7],
      [3, 1, 7],
      [3, 5, 1],
      [1, 1, 1],
    ];
    for (const size of sizes)
      for (const transposes of TRANSPOSES)
        for (const batch of batches) expectAsOnCpu(() => product(size, transposes, batch));
    expect([calls(), tf.memory().numShaders, machine.reports]).toEqual([100, 0, []]);
  });

  test.each(['linear', 'relu', 'relu6', 'prelu'])('the epilogue %s follows it', (activation) => {
    expectAsOnCpu(() => fused(activation, [3, 5, 7]));
    expect([calls(), tf.memory().numBytesInGPU]).toEqual([1, 0]);
  });

  test.each([
    [
      'batches that no one stride walks',
      () =>
        product(
          [3, 5, 7],
          [false, false],
          [
            [2, 1],
            [1, 3],
          ],
        ),
    ],
    ['a depth of 0', () => product([3, 0, 7], [false, false])],
    ['integers', () => tf.matMul(whole(3, 5).toInt(), whole(5, 7).toInt())],
  ])('our own kernel takes %s', (_, compute) => {
    expectAsOnCpu(compute);
    expect(calls()).toBe(0);
  });

  test.each([
    ['is turned off', () => configureCuda({ cublas: false })],
    ['does not start', () => machine.fail('cublasCreate', CONSTANTS.CUBLAS_STATUS_NOT_INITIALIZED)],
    [
      'has no code for the GPU',
      () => machine.fail('cublasSgemmStridedBatched', CONSTANTS.CUBLAS_STATUS_ARCH_MISMATCH),
    ],
  ])('our own kernel runs if it %s', (_, prepare) => {
    prepare();
    expectAsOnCpu(() => product([3, 5, 7], [false, false]));
    expect(tf.memory()).toMatchObject({ numShaders: 1, numBytesInGPU: 0 });
  });

  test('a failure says how to do without it', () => {
    machine.fail('cublasSgemmStridedBatched', CONSTANTS.CUBLAS_STATUS_EXECUTION_FAILED);
    expect(() => tf.matMul([[1]], [[1]])).toThrow(/EXECUTION_FAILED.*configureCuda\(\{ cublas: false \}\)/);
    expect(tf.memory().numBytesInGPU).toBe(0);
  });

  test('TF32 is used only while it is asked for', () => {
    const setMode = jest.spyOn(machine.openBlas(), 'cublasSetMathMode');
    expect(fine()).toBe(IN_FLOAT32);
    for (const tf32 of [true, true, false]) {
      configureCuda({ tf32 });
      fine();
    }
    const { CUBLAS_TF32_TENSOR_OP_MATH, CUBLAS_DEFAULT_MATH } = CONSTANTS;
    expect(setMode.mock.calls.map(([, mode]) => mode)).toEqual([
      CUBLAS_TF32_TENSOR_OP_MATH,
      CUBLAS_DEFAULT_MATH,
    ]);
  });
});

test.each([[[0, 1]], [[-5, 1]], [[10, 2]], [[2, 1]], [[1, 2]]])(
  'cuBLAS is not given a 3×5 matrix with strides %j',
  (strides) => {
    const right = { shape: [5, 7], strides: [7, 1] };
    expect(gemmOf({ shape: [3, 5], strides: [8, 1] }, right)).toMatchObject({ a: { leading: 8 } });
    expect(gemmOf({ shape: [3, 5], strides }, right)).toBeUndefined();
  },
);

describeOnStandIn('on tensor cores, without cuBLAS', () => {
  test('factors are rounded only if that is asked for, and the GPU has them', () => {
    start();
    expect(fine()).toBe(IN_FLOAT32);
    configureCuda({ tf32: true });
    expect(fine()).toBe(IN_TF32);
    start({ computeCapability: 75 });
    configureCuda({ tf32: true });
    expect(fine()).toBe(IN_FLOAT32);
  });

  describe('the sums are right', () => {
    let machine;
    beforeAll(() => {
      machine = start();
      configureCuda({ tf32: true });
    });
    afterAll(() => expect(machine.reports).toEqual([]));

    test.each(TRANSPOSES)('with transposes %s and %s', (...transposes) => {
      for (const size of [
        [248, 36, 124],
        [67, 261, 45],
      ])
        expectAsOnCpu(() => product(size, transposes));
    });

    test('with batches and an epilogue', () => expectAsOnCpu(() => fused('prelu', [121, 19, 127])));

    test("in a convolution and its filter's gradient", () => {
      const convolve = (filter) => tf.conv2d(whole(2, 11, 11, 8), filter, 1, 'same');
      expectAsOnCpu(() => convolve(whole(3, 3, 8, 128)));
      expectAsOnCpu(() => tf.grad(convolve)(whole(3, 3, 8, 16), whole(2, 11, 11, 16)));
    });
  });
});
