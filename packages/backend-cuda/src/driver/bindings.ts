// How each function is found in NVIDIA's libraries, and what it takes. Every one returns an `int`.
import type { Blas, Driver } from './driver';

/** koffi's primitive types. A pointer that is held as a number is a `uintptr_t`; a typed array is a `void *`. */
type CType =
  | 'int'
  | 'unsigned int'
  | 'long long'
  | 'unsigned long long'
  | 'size_t'
  | 'uintptr_t'
  | 'void *'
  | 'const char *';

export interface Binding {
  readonly parameters: readonly CType[];
  /** What the header appends to the name. The symbol without it is an older function, with other types. */
  readonly version?: '_v2';
  /** Whether the backend can do without it, as it must with the oldest drivers. */
  readonly isOptional?: boolean;
}

const [INT, UINT, LONG, SIZE] = ['int', 'unsigned int', 'long long', 'size_t'] as const;
const [POINTER, ARRAY, TEXT] = ['uintptr_t', 'void *', 'const char *'] as const;

const v1 = (...parameters: CType[]): Binding => ({ parameters });
const v2 = (...parameters: CType[]): Binding => ({ parameters, version: '_v2' });

export const DRIVER_BINDINGS: Record<Exclude<keyof Driver, 'view'>, Binding> = {
  cuInit: v1(UINT),
  cuDriverGetVersion: v1(ARRAY),
  cuDeviceGetCount: v1(ARRAY),
  cuDeviceGet: v1(ARRAY, INT),
  cuDeviceGetName: v1(ARRAY, INT, INT),
  cuDeviceGetAttribute: v1(ARRAY, INT, INT),
  cuDevicePrimaryCtxRetain: v1(ARRAY, INT),
  cuDevicePrimaryCtxRelease: v2(INT),
  cuCtxSetCurrent: v1(POINTER),
  cuMemGetInfo: v2(ARRAY, ARRAY),
  cuMemAlloc: v2(ARRAY, SIZE),
  cuMemFree: v2(POINTER),
  cuMemHostAlloc: v1(ARRAY, SIZE, UINT),
  cuMemFreeHost: v1(POINTER),
  cuMemcpyHtoDAsync: v2(POINTER, POINTER, SIZE, POINTER),
  cuMemcpyDtoHAsync: v2(POINTER, POINTER, SIZE, POINTER),
  cuStreamCreate: v1(ARRAY, UINT),
  cuStreamDestroy: v2(POINTER),
  cuStreamSynchronize: v1(POINTER),
  cuEventCreate: v1(ARRAY, UINT),
  cuEventDestroy: v2(POINTER),
  cuEventRecord: v1(POINTER, POINTER),
  cuEventQuery: v1(POINTER),
  cuEventSynchronize: v1(POINTER),
  cuModuleLoadDataEx: v1(ARRAY, TEXT, UINT, ARRAY, ARRAY),
  cuModuleUnload: v1(POINTER),
  cuModuleGetFunction: v1(ARRAY, POINTER, TEXT),
  cuLaunchKernel: v1(POINTER, UINT, UINT, UINT, UINT, UINT, UINT, UINT, POINTER, POINTER, POINTER),
  cuStreamBeginCapture: v2(POINTER, INT),
  cuStreamEndCapture: v1(POINTER, ARRAY),
  cuGraphInstantiateWithFlags: { ...v1(ARRAY, POINTER, 'unsigned long long'), isOptional: true },
  cuGraphLaunch: v1(POINTER, POINTER),
  cuGraphDestroy: v1(POINTER),
  cuGraphExecDestroy: v1(POINTER),
};

/** Its address, its leading dimension and the stride of its batch. */
const MATRIX = [POINTER, INT, LONG] as const;

export const BLAS_BINDINGS: Record<keyof Blas, Binding> = {
  cublasCreate: v2(ARRAY),
  cublasDestroy: v2(POINTER),
  cublasSetStream: v2(POINTER, POINTER),
  cublasSetMathMode: v1(POINTER, INT),
  cublasSgemmStridedBatched: v1(
    POINTER,
    INT,
    INT,
    INT,
    INT,
    INT,
    ARRAY,
    ...MATRIX,
    ...MATRIX,
    ARRAY,
    ...MATRIX,
    INT,
  ),
};
