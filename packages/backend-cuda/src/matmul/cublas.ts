import { fail } from '@isotensor/core/backend';
import { merged, restrided, type View } from '@isotensor/kernels';
import type { Context } from '../device/context';
import { CONSTANTS } from '../driver/constants';
import type { Blas, Libraries, Pointer, Result } from '../driver/driver';
import { nameOf } from '../driver/errors';

/** A batch of matrices as cuBLAS reads it: in column-major order, which makes each the transpose of ours. */
interface Layout {
  readonly operation: number;
  readonly leading: number;
  readonly stride: number;
}

/** A product that cuBLAS can make in one call. */
export interface Gemm {
  readonly batches: number;
  readonly m: number;
  readonly n: number;
  readonly k: number;
  readonly a: Layout;
  readonly b: Layout;
}

const [ONE, ZERO] = [Float32Array.of(1), Float32Array.of(0)];
const NOT_FOR_THIS_DEVICE: Result[] = [
  CONSTANTS.CUBLAS_STATUS_ARCH_MISMATCH,
  CONSTANTS.CUBLAS_STATUS_NOT_SUPPORTED,
];

function layoutOf({ shape, strides }: View, stride: number): Layout | undefined {
  const [rows, columns] = shape.slice(-2);
  const [down, across] = strides.slice(-2);
  if (stride < 0) return undefined;
  // The stride of an axis with one element means nothing.
  if ((across === 1 || columns === 1) && (down >= columns || rows === 1))
    return { operation: CONSTANTS.CUBLAS_OP_N, leading: rows === 1 ? columns : down, stride };
  if ((down === 1 || rows === 1) && across >= rows)
    return { operation: CONSTANTS.CUBLAS_OP_T, leading: across, stride };
  return undefined;
}

/** The product of two views, if their strides are ones that cuBLAS can follow. */
export function gemmOf(left: View, right: View): Gemm | undefined {
  const [m, k] = left.shape.slice(-2);
  const n = right.shape[right.shape.length - 1];
  const batches = merged(
    [left, right].map((x) => restrided(x, x.shape.slice(0, -2), x.strides.slice(0, -2))),
  );
  if (k === 0 || batches[0].shape.length > 1) return undefined;
  const [count] = batches[0].shape;
  const [a, b] = [left, right].map((x, i) => layoutOf(x, count > 1 ? batches[i].strides[0] : 0));
  return a && b && { batches: count, m, n, k, a, b };
}

/** A handle of cuBLAS, on our stream. */
export class Cublas {
  /** A new handle computes in full float32. */
  private usesTf32 = false;

  private constructor(
    private readonly blas: Blas,
    private readonly handle: Pointer,
    private readonly context: Context,
  ) {}

  /** `undefined` if the library is missing or cannot start, as one that is newer than the driver cannot. */
  static open(libraries: Libraries, context: Context): Cublas | undefined {
    const blas = libraries.openBlas();
    if (!blas) return undefined;
    const handle = new BigUint64Array(1);
    const status = context.withMemory(() => blas.cublasCreate(handle), CONSTANTS.CUBLAS_STATUS_ALLOC_FAILED);
    if (status !== CONSTANTS.CUBLAS_STATUS_SUCCESS) return undefined;
    const cublas = new Cublas(blas, Number(handle[0]), context);
    if (blas.cublasSetStream(cublas.handle, context.stream) === CONSTANTS.CUBLAS_STATUS_SUCCESS)
      return cublas;
    cublas.dispose(true);
    return undefined;
  }

  /** Writes `a · b` at `product`, all row-major, by asking for `bᵀ · aᵀ`. False if cuBLAS declines. */
  multiply(
    { batches, m, n, k, a, b }: Gemm,
    [left, right, product]: readonly Pointer[],
    tf32: boolean,
  ): boolean {
    const { blas, handle, context } = this;
    if (tf32 !== this.usesTf32) {
      context.enter();
      const mode = tf32 ? CONSTANTS.CUBLAS_TF32_TENSOR_OP_MATH : CONSTANTS.CUBLAS_DEFAULT_MATH;
      this.check('cublasSetMathMode', blas.cublasSetMathMode(handle, mode));
      this.usesTf32 = tf32;
    }
    const status = context.withMemory(
      () =>
        blas.cublasSgemmStridedBatched(
          handle,
          b.operation,
          a.operation,
          n,
          m,
          k,
          ONE,
          right,
          b.leading,
          b.stride,
          left,
          a.leading,
          a.stride,
          ZERO,
          product,
          n,
          m * n,
          batches,
        ),
      CONSTANTS.CUBLAS_STATUS_ALLOC_FAILED,
    );
    if (NOT_FOR_THIS_DEVICE.includes(status)) return false;
    this.check('cublasSgemmStridedBatched', status);
    return true;
  }

  /** `mayFail` is for a context that is lost, or that cuBLAS could not use. */
  dispose(mayFail: boolean): void {
    const status = this.blas.cublasDestroy(this.handle);
    if (!mayFail) this.check('cublasDestroy', status);
  }

  private check(call: string, status: Result): void {
    if (status === CONSTANTS.CUBLAS_STATUS_SUCCESS) return;
    // A kernel that crashed earlier shows here as any status. The driver tells more.
    this.context.synchronize();
    const advice =
      status === CONSTANTS.CUBLAS_STATUS_ALLOC_FAILED
        ? 'The GPU is out of memory. Free tensors, or turn'
        : 'Turn';
    fail(
      `${call} failed with ${nameOf('CUBLAS_STATUS', status) ?? `status ${status}`}. ` +
        `${advice} cuBLAS off, with configureCuda({ cublas: false }) or ISOTENSOR_CUBLAS=0.`,
    );
  }
}
