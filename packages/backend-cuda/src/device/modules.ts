import { fail } from '@isotensor/core/backend';
import type { WorkgroupSource } from '@isotensor/kernels/gpu';
import { CONSTANTS } from '../driver/constants';
import type { Pointer, Result } from '../driver/driver';
import { explain } from '../driver/errors';
import { emitPtx, type Ptx } from '../ptx/emit';
import type { Context } from './context';
import { pin, type PinnedBlock } from './memory';

export interface LoadedKernel extends Ptx {
  readonly module: Pointer;
  /** The `CUfunction`, or 0 once the module has been unloaded. */
  handle: Pointer;
  lastUse: number;
}

export const MAX_MODULES = 1024;
const LOG_BYTES = 4096;
const LOG_OPTIONS = Int32Array.of(
  CONSTANTS.CU_JIT_ERROR_LOG_BUFFER,
  CONSTANTS.CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
);

/** The kernels that the driver has compiled. Variants that come to the same PTX share a module. */
export class Modules {
  /** How many the driver has been given in all. */
  compiled = 0;
  /** How often some have been unloaded. */
  purges = 0;
  private readonly bySource = new WeakMap<WorkgroupSource, LoadedKernel>();
  private readonly byText = new Map<string, LoadedKernel>();
  private readonly log: PinnedBlock;
  private uses = 0;

  constructor(private readonly context: Context) {
    this.log = pin(context, LOG_BYTES);
  }

  kernelOf(source: WorkgroupSource): LoadedKernel {
    let kernel = this.bySource.get(source);
    if (!kernel?.handle) {
      const ptx = emitPtx(source, this.context.device.capability);
      this.bySource.set(source, (kernel = this.byText.get(ptx.text) ?? this.load(ptx)));
    }
    kernel.lastUse = this.uses++;
    return kernel;
  }

  private load(ptx: Ptx): LoadedKernel {
    const { context, log } = this;
    if (this.byText.size >= MAX_MODULES) this.unloadOldest();
    log.words.fill(0);
    const module = context.make(
      'cuModuleLoadDataEx',
      'cuModuleUnload',
      (answer) => {
        const values = BigUint64Array.of(BigInt(log.address), BigInt(LOG_BYTES));
        return context.driver.cuModuleLoadDataEx(answer, ptx.text, LOG_OPTIONS.length, LOG_OPTIONS, values);
      },
      (result) => this.explainRefusal(ptx, result),
    );
    const handle = new BigUint64Array(1);
    const result = context.withMemory(() => context.driver.cuModuleGetFunction(handle, module, ptx.entry));
    if (result !== CONSTANTS.CUDA_SUCCESS) context.destroy(module);
    context.check('cuModuleGetFunction', result);
    const kernel = { ...ptx, module, handle: Number(handle[0]), lastUse: 0 };
    this.byText.set(ptx.text, kernel);
    this.compiled++;
    return kernel;
  }

  private explainRefusal({ entry }: Ptx, result: Result): void {
    if (result !== CONSTANTS.CUDA_ERROR_INVALID_PTX) return;
    const [log] = new TextDecoder().decode(this.log.words.slice()).split('\0');
    fail(`${explain(`compiling ${entry}`, result)}\n${log}`);
  }

  /** Many at a time, since unloading waits for the GPU. */
  private unloadOldest(): void {
    this.purges++;
    const kernels = [...this.byText.values()].sort((a, b) => a.lastUse - b.lastUse);
    for (const kernel of kernels.slice(0, MAX_MODULES / 4)) {
      this.byText.delete(kernel.text);
      kernel.handle = 0;
      this.context.destroy(kernel.module);
    }
  }
}
