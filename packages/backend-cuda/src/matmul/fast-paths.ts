import type { Tensor, TensorSpec } from '@isotensor/core';
import { adopt, sizeFromShape } from '@isotensor/core/backend';
import { param, portable, type Problems, type Schedules, viewOf } from '@isotensor/kernels';
import { epilogueParam, workgroupSchedules } from '@isotensor/kernels/gpu';
import type { CudaBackend } from '../backend';
import type { Context } from '../device/context';
import type { Libraries } from '../driver/driver';
import { chosen, type CudaOptions } from '../options';
import { Cublas, gemmOf } from './cublas';
import { tensorCoreSchedules } from './tensor-cores';

type MatMul = Problems['matMul'];

const finishSums = portable(
  'matMulEpilogue',
  { sums: param.floatTensor, epilogue: epilogueParam },
  ({ sums, epilogue }, { at: [row, column] }) => epilogue(sums.at(row, column), column),
);

/** The ways to multiply float32 matrices that only CUDA has: cuBLAS, and tensor cores. */
export class FastPaths {
  libraryCalls = 0;
  private cublas: Cublas | undefined;
  private hasSoughtCublas = false;

  constructor(
    private readonly backend: CudaBackend,
    private readonly context: Context,
    private readonly libraries: Libraries,
    private readonly defaults: Required<CudaOptions>,
  ) {}

  /** They follow the options as these are at each call. */
  readonly schedules: Partial<Schedules> = {
    matMul: (problem, output) =>
      // cuBLAS is asked again without the residual, which a kernel then adds.
      problem.epilogue.residual && this.cublasIfWanted()
        ? undefined
        : (this.byCublas(problem, output) ?? this.own.matMul?.(problem, output)),
    conv2d: (problem, output) => this.own.conv2d?.(problem, output),
    conv2dFilterGradient: (problem, output) => this.own.conv2dFilterGradient?.(problem, output),
  };

  dispose(): void {
    this.context.settle();
    this.cublas?.dispose(this.backend.isLost);
  }

  /** Changes whenever the options choose other paths. */
  get choice(): number {
    return Number(this.usesCublas) + 2 * Number(this.usesTf32);
  }

  private get usesCublas(): boolean {
    return chosen.cublas ?? this.defaults.cublas;
  }

  private get usesTf32(): boolean {
    return (chosen.tf32 ?? this.defaults.tf32) && this.context.device.capability >= 80;
  }

  private get own(): Partial<Schedules> {
    return this.usesTf32 ? tensorCoreSchedules : workgroupSchedules;
  }

  /** Loading it takes a while, and much memory, so a program with no product never does. */
  private cublasIfWanted(): Cublas | undefined {
    if (!this.usesCublas) return undefined;
    if (!this.hasSoughtCublas) {
      this.hasSoughtCublas = true;
      this.cublas = Cublas.open(this.libraries, this.context);
    }
    return this.cublas;
  }

  private byCublas({ a, b, epilogue }: MatMul, output: TensorSpec): Tensor | undefined {
    const cublas = output.dtype === 'float32' && this.cublasIfWanted();
    const gemm = cublas && gemmOf(a, b);
    if (!gemm) return undefined;
    const { backend } = this;
    const size = sizeFromShape(output.shape);
    const dataId = backend.allocate(size, 'float32');
    // Like all that a kernel makes but does not return, it is freed when the kernel ends.
    const sums = adopt({ dataId, shape: output.shape, dtype: 'float32' });
    const offsets = [a.offset, b.offset, 0];
    const isDone = backend.callLibrary([a.dataId, b.dataId, dataId], (blocks) => {
      const addresses = blocks.map(({ address }, i) => address + 4 * offsets[i]);
      if (!cublas.multiply(gemm, addresses, this.usesTf32)) return false;
      this.libraryCalls++;
      return true;
    });
    if (!isDone) return undefined;
    if (!epilogue.bias && epilogue.activation === 'linear') return sums;
    const grid = [size / gemm.n, gemm.n];
    return finishSums(output, { sums: viewOf(sums, grid), epilogue }, grid);
  }
}
