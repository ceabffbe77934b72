import * as tf from '@isotensor/core';
import { configureCuda } from '@isotensor/backend-cuda';
import { CudaBackend } from '../src/backend';
import { BLAS_BINDINGS, DRIVER_BINDINGS } from '../src/driver/bindings';
import { CONSTANTS } from '../src/driver/constants';
import { describeOnStandIn, factory, newMachine, NOTHING, start, stop, wholeNumbers } from './stand-in';

const MEBI = 2 ** 20;

describeOnStandIn('a backend that cannot start', () => {
  test.each([
    ['no device', { devices: 0 }, /sees no GPU.*nvidia-smi.*CUDA_VISIBLE_DEVICES/],
    ['an old driver', { driverVersion: 10020 }, /too old: it has CUDA 10\.2.*release 450/],
    ['an old GPU', { computeCapability: 61 }, /capability 6\.1, and 7\.0 is needed.*backend-webgpu/],
  ])('says what to do about %s, and ready() moves on', async (_, settings, message) => {
    const machine = newMachine(settings);
    expect(factory).toThrow(message);
    await tf.ready();
    expect(tf.getBackend()).toBe('cpu');
    expect(machine.usage()).toEqual(NOTHING);
  });

  test.each([
    ['cuInit', 'CUDA_ERROR_SYSTEM_DRIVER_MISMATCH', /Reboot/],
    ['cuDevicePrimaryCtxRetain', 'CUDA_ERROR_DEVICE_UNAVAILABLE', /Another process/],
    ['cuDevicePrimaryCtxRetain', 'CUDA_ERROR_OUT_OF_MEMORY', /stop other programs/],
  ])('explains that %s gave %s', (call, result, message) => {
    newMachine().fail(call, CONSTANTS[result]);
    expect(factory).toThrow(message);
  });

  test.each([
    [{ ISOTENSOR_CUDA_DEVICE: '2' }, /no CUDA device 2. Choose one from 0 to 1/],
    [{ ISOTENSOR_CUDA_DEVICE: '-1' }, /ISOTENSOR_CUDA_DEVICE must be a whole number/],
    [{ ISOTENSOR_TF32: 'yes' }, /ISOTENSOR_TF32 must be 0 or 1/],
    [{ ISOTENSOR_CUDA_DRIVER: 'missing.cjs' }, /names missing.cjs, which did not load.*Unset it/],
  ])('refuses the environment %j', (environment, message) => {
    newMachine({ devices: 2 });
    expect(() => new CudaBackend({ ...process.env, ...environment })).toThrow(message);
  });
});

describeOnStandIn('the choice of a device', () => {
  test('is made by the environment, unless code makes it', () => {
    const machine = newMachine({ devices: 3 });
    const retain = jest.spyOn(machine.openDriver(), 'cuDevicePrimaryCtxRetain');
    const environment = { ...process.env, ISOTENSOR_CUDA_DEVICE: '1' };
    new CudaBackend(environment).dispose();
    configureCuda({ device: 2 });
    new CudaBackend(environment).dispose();
    expect(retain.mock.calls.map(([, device]) => device)).toEqual([1, 2]);
  });

  test('cannot change while the backend runs, and a refused call changes nothing', () => {
    const machine = start({ devices: 2, hasBlas: true });
    expect(() => configureCuda({ device: 1, cublas: false })).toThrow(/running on device 0 already/);
    expect(() => configureCuda({ tf32: 1 })).toThrow(/tf32 must be true or false/);
    configureCuda({ device: 0 });
    tf.tidy(() => tf.matMul([[1]], [[2]]).dataSync());
    expect(machine.calls.cublasSgemmStridedBatched).toBe(1);
  });

  test('never falls on a stand-in unasked', async () => {
    newMachine();
    await tf.ready();
    expect([tf.getBackend(), tf.findBackend('cuda').isSoftware]).toEqual(['cpu', true]);
  });
});

describeOnStandIn('out of memory', () => {
  test('frees the cache and tries once more', () => {
    const machine = start({ memoryBytes: 16 * MEBI });
    tf.ones([1.5 * MEBI]).dispose();
    expect(machine.usage().bytes).toBeGreaterThanOrEqual(6 * MEBI);
    expect(
      tf.tidy(() =>
        tf
          .ones([3 * MEBI])
          .slice(7, 1)
          .arraySync(),
      ),
    ).toEqual([1]);
    expect(machine.reports).toEqual([]);
  });

  test('then throws, leaks nothing, and leaves the backend working', () => {
    const machine = start({ memoryBytes: 16 * MEBI });
    const x = tf.ones([3 * MEBI]);
    const [before, allocations] = [tf.memory(), machine.calls.cuMemAlloc];
    expect(() => tf.neg(x)).toThrow(
      /^neg: .* is out of memory: 12.0 MiB are needed, and [\d.]+ MiB of 16.0 MiB are free. Tensors hold 12.0 MiB.*tidy/,
    );
    expect(machine.calls.cuMemAlloc - allocations).toBe(2);
    expect(tf.memory()).toEqual(before);
    expect(tf.tidy(() => x.slice(0, 2).arraySync())).toEqual([1, 1]);
    x.dispose();
  });

  test.each(['cuModuleLoadDataEx', 'cuLaunchKernel', 'cuMemHostAlloc'])(
    'in %s is tried again too',
    (call) => {
      const machine = start();
      machine.fail(call, CONSTANTS.CUDA_ERROR_OUT_OF_MEMORY);
      expect(tf.tidy(() => tf.neg([1, 2]).arraySync())).toEqual([-1, -2]);
    },
  );
});

describeOnStandIn('a failed launch', () => {
  test('that the driver refuses names the op and the kernel, and harms nothing', () => {
    const machine = start();
    const before = tf.memory().numTensors;
    machine.fail('cuLaunchKernel', CONSTANTS.CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES);
    expect(() => tf.neg([1])).toThrow(/^neg: launching isotensor_Neg failed with .*OUT_OF_RESOURCES.*report/);
    expect(tf.memory()).toMatchObject({ numTensors: before, numBytesInGPU: 0 });
    expect(tf.tidy(() => tf.neg([1]).arraySync())).toEqual([-1]);
  });

  test("that does not compile gives the compiler's words", () => {
    const driver = start().openDriver();
    const load = driver.cuModuleLoadDataEx;
    driver.cuModuleLoadDataEx = (module, ptx, ...rest) =>
      load(module, ptx.replace('neg.f32', 'nonsense.f32'), ...rest);
    expect(() => tf.neg([1])).toThrow(
      /compiling isotensor_Neg failed with CUDA_ERROR_INVALID_PTX[^]*nonsense/,
    );
  });

  test.each([
    ['dataSync', async (x) => x.dataSync()],
    ['data', (x) => x.data()],
  ])('that crashes is reported by %s, and the backend can start again', async (_, read) => {
    const machine = start();
    machine.failKernel(CONSTANTS.CUDA_ERROR_ILLEGAL_ADDRESS);
    const x = tf.neg([1]);
    await expect(read(x)).rejects.toThrow(
      /ILLEGAL_ADDRESS.*CUDA_LAUNCH_BLOCKING=1.*tensors on the GPU are lost/,
    );
    expect(() => tf.neg([1])).toThrow(/was lost.*setBackend\('cuda'\)/);
    x.dispose();
    expect(await tf.setBackend('cuda')).toBe(true);
    expect(tf.tidy(() => tf.neg([1]).arraySync())).toEqual([-1]);
    stop();
    expect(machine.usage()).toEqual(NOTHING);
  });

  test('that runs too long says why', () => {
    start().failKernel(CONSTANTS.CUDA_ERROR_LAUNCH_TIMEOUT);
    expect(() => tf.tidy(() => tf.neg([1]).dataSync())).toThrow(/drives a display/);
  });
});

describeOnStandIn('every call is checked', () => {
  /** Makes every call that the backend knows. */
  async function useEverything() {
    factory().dispose();
    tf.setBackend('cuda');
    configureCuda({ tf32: true });
    const y = tf.tidy(() => {
      for (let i = 0; i < 5; i++) tf.tensor(new Float32Array(MEBI / 2));
      return tf.matMul(wholeNumbers(2, 2), wholeNumbers(2, 2)).neg();
    });
    await y.data().finally(() => y.dispose());
    stop();
  }

  // Without a handle there is no cuBLAS, which is no error. The calls for graphs are in replay.test.ts.
  const calls = [...Object.keys(DRIVER_BINDINGS), ...Object.keys(BLAS_BINDINGS)].filter(
    (call) => call !== 'cublasCreate' && call !== 'cublasSetStream' && !/Graph|Capture/.test(call),
  );

  test.each(calls)('%s', async (call) => {
    newMachine({ hasBlas: true }).fail(call, 987);
    await expect(useEverything()).rejects.toThrow(/failed with (CUDA error|status) 987/);
  });
});
