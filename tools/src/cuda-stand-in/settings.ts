/** What kind of machine the stand-in pretends to be. A test may change these while it runs. */
export interface Settings {
  /** False makes `openDriver` throw. */
  hasDriver: boolean;
  hasBlas: boolean;
  /** 12040 for CUDA 12.4. It bounds the version of PTX. */
  driverVersion: number;
  devices: number;
  /** 80 for sm_80. */
  computeCapability: number;
  multiprocessors: number;
  /** Each device's, up to 3 GiB. Read when its context is made. */
  memoryBytes: number;
  /** How often `cuEventQuery` answers "not ready" before the stream catches up. */
  polls: number;
  /** Where to write each module that is loaded. */
  ptxFolder: string | undefined;
  /** Hears why a call failed, since a result code says little. */
  report: (message: string) => void;
}

export function defaultSettings(): Settings {
  const { ISOTENSOR_STAND_IN_BLAS, ISOTENSOR_PTX_DIR } = process.env;
  return {
    hasDriver: true,
    hasBlas: ISOTENSOR_STAND_IN_BLAS === '1',
    driverVersion: 13000,
    devices: 1,
    computeCapability: 80,
    multiprocessors: 2,
    memoryBytes: 2 ** 31,
    polls: 1,
    ptxFolder: ISOTENSOR_PTX_DIR || undefined,
    report: (message) => console.error(`CUDA stand-in: ${message}`),
  };
}
