export interface CudaOptions {
  /** Which GPU, counted from 0 among those that the driver shows. Set it before the backend starts. */
  device?: number;
  /** Whether float32 matrices are multiplied by cuBLAS, where it is installed. On by default. */
  cublas?: boolean;
  /**
   * Whether matrix products and convolutions may use the tensor cores of sm_80 and later. They are much faster, but
   * round each factor to 10 bits of fraction. Off by default.
   */
  tf32?: boolean;
}

function checkedDevice(device: unknown, source: string): number {
  if (/^\d+$/.test(String(device))) return Number(device);
  throw new Error(`${source} must be a whole number from 0 up, but is ${String(device)}.`);
}

function checkedSwitch(state: unknown, name: string): boolean {
  if (typeof state === 'boolean') return state;
  throw new Error(`configureCuda: ${name} must be true or false, but is ${String(state)}.`);
}

function environmentSwitch(text: string | undefined, name: string): boolean | undefined {
  if (!text) return undefined;
  if (text === '0' || text === '1') return text === '1';
  throw new Error(`${name} must be 0 or 1, but is ${text}.`);
}

/** What `configureCuda` was told. */
export const chosen: CudaOptions = {};
/** The device on which the backend is running. */
export const running: { device?: number } = {};

/** The options for which code has made no choice. */
export function defaultOptions(environment: Record<string, string | undefined>): Required<CudaOptions> {
  return {
    device: checkedDevice(environment.ISOTENSOR_CUDA_DEVICE || 0, 'ISOTENSOR_CUDA_DEVICE'),
    cublas: environmentSwitch(environment.ISOTENSOR_CUBLAS, 'ISOTENSOR_CUBLAS') ?? true,
    tf32: environmentSwitch(environment.ISOTENSOR_TF32, 'ISOTENSOR_TF32') ?? false,
  };
}

/**
 * Sets options of the CUDA backend. They override the environment, and all but `device` may change at any time.
 * @example configureCuda({ device: 1, tf32: true });
 */
export function configureCuda({ device, cublas, tf32 }: CudaOptions): void {
  const next = { ...chosen };
  if (device !== undefined) next.device = checkedDevice(device, 'configureCuda: device');
  if (cublas !== undefined) next.cublas = checkedSwitch(cublas, 'cublas');
  if (tf32 !== undefined) next.tf32 = checkedSwitch(tf32, 'tf32');
  if (device !== undefined && running.device !== undefined && running.device !== next.device) {
    throw new Error(
      `configureCuda: the backend is running on device ${running.device} already. ` +
        'Choose the device before the first op, or use a worker thread for each device.',
    );
  }
  Object.assign(chosen, next);
}
