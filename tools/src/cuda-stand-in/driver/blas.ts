import type { Heap } from '../machine/heap';
import { Fault } from '../machine/kernel';
import type { Calls } from './calls';
import type { Context } from './context';
import type { Devices } from './devices';
import { Handles } from './handles';
import type { Blas } from './interfaces';
import { Refusal } from './results';

/** Values of `cublasStatus_t`, under their names less `CUBLAS_STATUS_`. */
export const statuses = { NOT_INITIALIZED: 1, INVALID_VALUE: 7, EXECUTION_FAILED: 13 } as const;
const DEFAULT_MATH = 0;
const TF32_TENSOR_OP_MATH = 3;

interface Session {
  readonly context: Context;
  stream: number;
  tf32: boolean;
}

/** A batch of matrices, as they are after any transposition. Steps count elements. */
interface Matrices {
  readonly address: number;
  readonly rows: number;
  readonly columns: number;
  readonly rowStep: number;
  readonly columnStep: number;
  readonly batchStep: number;
}

function invalid(message: string): never {
  throw new Refusal(statuses.INVALID_VALUE, message);
}

function describe(
  operation: number,
  [rows, columns]: [number, number],
  [address, leading, batchStep]: [number, number, number],
): Matrices {
  if (![0, 1, 2].includes(operation)) invalid(`unknown operation ${operation}`);
  const storedRows = operation ? columns : rows;
  if (leading < Math.max(1, storedRows))
    invalid(`a leading dimension of ${leading} is less than ${storedRows} rows`);
  const [rowStep, columnStep] = operation ? [leading, 1] : [1, leading];
  return { address, rows, columns, rowStep, columnStep, batchStep };
}

function elementsOf(heap: Heap, matrices: Matrices, batch: number): Float32Array {
  const { address, rows, columns, rowStep, columnStep, batchStep } = matrices;
  if (rows === 0 || columns === 0) return new Float32Array();
  if (address % 4) throw new Fault('alignment', `misaligned: a matrix at 0x${address.toString(16)}`);
  const length = (rows - 1) * rowStep + (columns - 1) * columnStep + 1;
  const { buffer, byteOffset } = heap.bytes(address + 4 * batch * batchStep, 4 * length);
  return new Float32Array(buffer, byteOffset, length);
}

function inTf32(values: Float32Array): Float32Array {
  const bits = new Int32Array(values.slice().buffer);
  const rounded = bits.map((word, index) => (Number.isNaN(values[index]) ? word : (word + 0x1000) & ~0x1fff));
  return new Float32Array(rounded.buffer);
}

function multiply([a, b, c]: Matrices[], [x, y, z]: Float32Array[], alpha: number, beta: number): void {
  for (let column = 0; column < c.columns; column++)
    for (let row = 0; row < c.rows; row++) {
      let sum = 0;
      for (let k = 0; k < a.columns; k++)
        sum += x[row * a.rowStep + k * a.columnStep] * y[k * b.rowStep + column * b.columnStep];
      const place = row + column * c.columnStep;
      // With a beta of zero, C is not read, so that garbage in it does no harm.
      z[place] = alpha * sum + (beta === 0 ? 0 : beta * z[place]);
    }
}

export function blasCalls(devices: Devices): Calls<Blas> {
  const sessions = new Handles<Session>('cuBLAS handle');
  const sessionOf = (handle: number): Session => {
    const session = sessions.get(handle);
    if (!session) throw new Refusal(statuses.NOT_INITIALIZED, `${handle} is not a live cuBLAS handle`);
    return session;
  };
  return {
    cublasCreate: (handle) =>
      handle.set([sessions.add({ context: devices.anyContext, stream: 0, tf32: false })]),
    cublasDestroy: (handle) => sessionOf(handle) && sessions.delete(handle),
    cublasSetStream: (handle, stream) => Object.assign(sessionOf(handle), { stream }),
    cublasSetMathMode(handle, mode) {
      if (mode !== DEFAULT_MATH && mode !== TF32_TENSOR_OP_MATH) invalid(`unknown math mode ${mode}`);
      sessionOf(handle).tf32 = mode === TF32_TENSOR_OP_MATH;
    },
    cublasSgemmStridedBatched(
      handle,
      opA,
      opB,
      m,
      n,
      k,
      [alpha],
      a,
      lda,
      strideA,
      b,
      ldb,
      strideB,
      [beta],
      c,
      ldc,
      strideC,
      batches,
    ) {
      const { context, stream, tf32 } = sessionOf(handle);
      if (context !== devices.anyContext)
        throw new Refusal(statuses.EXECUTION_FAILED, 'another context is current');
      if (context.stickyResult) throw new Refusal(statuses.EXECUTION_FAILED);
      if (Math.min(m, n, k, batches) < 0) invalid('a size is negative');
      const matrices = [
        describe(opA, [m, k], [a, lda, strideA]),
        describe(opB, [k, n], [b, ldb, strideB]),
        describe(0, [m, n], [c, ldc, strideC]),
      ];
      context.enqueue(stream, () => {
        for (let batch = 0; batch < batches; batch++) {
          const [x, y, z] = matrices.map((each) => elementsOf(context.machine.heap, each, batch));
          multiply(matrices, tf32 ? [inTf32(x), inTf32(y), z] : [x, y, z], alpha, beta);
        }
      });
    },
  };
}
