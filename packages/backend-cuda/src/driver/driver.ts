// The part of NVIDIA's driver API and of cuBLAS that this backend calls, as it looks from JavaScript. Names,
// parameters and results are those of `cuda.h` and `cublas_api.h`.

/** A `CUresult`, or a `cublasStatus_t`: 0 for success. */
export type Result = number;
/** An address on the device or on the host, or an opaque handle, which is never 0. All are below 2⁵³. */
export type Pointer = number;
/** Where a call leaves a pointer or a `size_t`: in element 0. */
export type PointerOut = BigUint64Array;
/** Where a call leaves an `int`: in element 0. */
export type IntOut = Int32Array;

export interface Driver {
  cuInit(flags: number): Result;
  cuDriverGetVersion(version: IntOut): Result;

  cuDeviceGetCount(count: IntOut): Result;
  cuDeviceGet(device: IntOut, ordinal: number): Result;
  cuDeviceGetName(name: Uint8Array, length: number, device: number): Result;
  cuDeviceGetAttribute(value: IntOut, attribute: number, device: number): Result;
  cuDevicePrimaryCtxRetain(context: PointerOut, device: number): Result;
  cuDevicePrimaryCtxRelease(device: number): Result;
  cuCtxSetCurrent(context: Pointer): Result;

  cuMemGetInfo(free: PointerOut, total: PointerOut): Result;
  cuMemAlloc(address: PointerOut, bytes: number): Result;
  cuMemFree(address: Pointer): Result;
  cuMemHostAlloc(address: PointerOut, bytes: number, flags: number): Result;
  cuMemFreeHost(address: Pointer): Result;
  /** Every address on the host that the backend passes, here and below, lies in a block from `cuMemHostAlloc`. */
  cuMemcpyHtoDAsync(device: Pointer, host: Pointer, bytes: number, stream: Pointer): Result;
  cuMemcpyDtoHAsync(host: Pointer, device: Pointer, bytes: number, stream: Pointer): Result;

  cuStreamCreate(stream: PointerOut, flags: number): Result;
  cuStreamDestroy(stream: Pointer): Result;
  cuStreamSynchronize(stream: Pointer): Result;
  cuEventCreate(event: PointerOut, flags: number): Result;
  cuEventDestroy(event: Pointer): Result;
  cuEventRecord(event: Pointer, stream: Pointer): Result;
  cuEventQuery(event: Pointer): Result;
  cuEventSynchronize(event: Pointer): Result;

  /** The options are `CU_JIT_ERROR_LOG_BUFFER`, an address on the host, and its size. */
  cuModuleLoadDataEx(
    module: PointerOut,
    ptx: string,
    count: number,
    options: Int32Array,
    values: BigUint64Array,
  ): Result;
  cuModuleUnload(module: Pointer): Result;
  cuModuleGetFunction(kernel: PointerOut, module: Pointer, name: string): Result;
  /** `parameters` is the address of an array that holds the address of each parameter's value. `extra` is 0. */
  cuLaunchKernel(
    kernel: Pointer,
    gridX: number,
    gridY: number,
    gridZ: number,
    blockX: number,
    blockY: number,
    blockZ: number,
    sharedBytes: number,
    stream: Pointer,
    parameters: Pointer,
    extra: Pointer,
  ): Result;

  cuStreamBeginCapture(stream: Pointer, mode: number): Result;
  cuStreamEndCapture(stream: Pointer, graph: PointerOut): Result;
  /** It gives `CUDA_ERROR_NOT_FOUND` with a driver before 11.4, which lacks it. */
  cuGraphInstantiateWithFlags(executable: PointerOut, graph: Pointer, flags: number): Result;
  cuGraphLaunch(executable: Pointer, stream: Pointer): Result;
  cuGraphDestroy(graph: Pointer): Result;
  cuGraphExecDestroy(executable: Pointer): Result;

  /** No function of the driver: the memory of a whole block from `cuMemHostAlloc`, not copied. */
  view(host: Pointer, bytes: number): ArrayBufferLike;
}

export interface Blas {
  cublasCreate(handle: PointerOut): Result;
  cublasDestroy(handle: Pointer): Result;
  cublasSetStream(handle: Pointer, stream: Pointer): Result;
  cublasSetMathMode(handle: Pointer, mode: number): Result;
  /** C = alpha op(A) op(B) + beta C for each batch, all in column-major order. Strides count elements. */
  cublasSgemmStridedBatched(
    handle: Pointer,
    transposeA: number,
    transposeB: number,
    m: number,
    n: number,
    k: number,
    alpha: Float32Array,
    a: Pointer,
    leadingA: number,
    strideA: number,
    b: Pointer,
    leadingB: number,
    strideB: number,
    beta: Float32Array,
    c: Pointer,
    leadingC: number,
    strideC: number,
    batches: number,
  ): Result;
}

/** NVIDIA's libraries, or the exports of the CommonJS module that `ISOTENSOR_CUDA_DRIVER` names in their place. */
export interface Libraries {
  /** Throws if there is no driver. */
  openDriver(): Driver;
  /** `undefined` if there is no cuBLAS. It is asked for at the first product of matrices. */
  openBlas(): Blas | undefined;
}
