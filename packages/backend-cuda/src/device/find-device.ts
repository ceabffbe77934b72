import { CONSTANTS } from '../driver/constants';
import type { Driver, IntOut, Result } from '../driver/driver';
import { explain, FIND_THE_GPU, UPDATE_THE_DRIVER } from '../driver/errors';

export interface DeviceInfo {
  /** The `CUdevice`. */
  readonly handle: number;
  readonly name: string;
  /** Its compute capability: 86 for 8.6. */
  readonly capability: number;
  /** How many threads it runs at once. */
  readonly threads: number;
}

/** CUDA 11.0, the first to read PTX 7.0. */
const MIN_DRIVER = 11_000;
const MIN_CAPABILITY = 70;

function check(call: string, result: Result): void {
  if (result !== CONSTANTS.CUDA_SUCCESS) throw new Error(explain(call, result));
}

function ask(call: string, query: (answer: IntOut) => Result): number {
  const answer = new Int32Array(1);
  check(call, query(answer));
  return answer[0];
}

function deviceName(driver: Driver, handle: number): string {
  const bytes = new Uint8Array(256);
  check('cuDeviceGetName', driver.cuDeviceGetName(bytes, bytes.length, handle));
  return new TextDecoder().decode(bytes).split('\0')[0];
}

/** Starts the driver and describes a GPU, or says why that one cannot be used. */
export function findDevice(driver: Driver, ordinal: number): DeviceInfo {
  const version = ask('cuDriverGetVersion', (answer) => driver.cuDriverGetVersion(answer));
  if (version < MIN_DRIVER) {
    const cuda = `${Math.floor(version / 1000)}.${(version % 1000) / 10}`;
    throw new Error(
      `The NVIDIA driver is too old: it has CUDA ${cuda}, and 11.0 is needed. ${UPDATE_THE_DRIVER}`,
    );
  }
  check('cuInit', driver.cuInit(0));
  const count = ask('cuDeviceGetCount', (answer) => driver.cuDeviceGetCount(answer));
  if (count === 0) throw new Error(`The NVIDIA driver sees no GPU. ${FIND_THE_GPU}`);
  const choose = 'configureCuda({ device }) or ISOTENSOR_CUDA_DEVICE';
  if (ordinal >= count)
    throw new Error(`There is no CUDA device ${ordinal}. Choose one from 0 to ${count - 1}, with ${choose}.`);

  const handle = ask('cuDeviceGet', (answer) => driver.cuDeviceGet(answer, ordinal));
  const attribute = (which: number): number =>
    ask('cuDeviceGetAttribute', (answer) => driver.cuDeviceGetAttribute(answer, which, handle));
  const name = deviceName(driver, handle);
  const major = attribute(CONSTANTS.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
  const minor = attribute(CONSTANTS.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  const capability = major * 10 + minor;
  if (capability < MIN_CAPABILITY) {
    throw new Error(
      `The ${name} has compute capability ${major}.${minor}, and 7.0 is needed. ` +
        `Use '@isotensor/backend-webgpu' on it, or choose another GPU with ${choose}.`,
    );
  }
  const threads =
    attribute(CONSTANTS.CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT) *
    attribute(CONSTANTS.CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR);
  return { handle, name, capability, threads };
}
