import { fail } from '@isotensor/core/backend';
import { CONSTANTS } from '../driver/constants';
import type { Pointer, Result } from '../driver/driver';
import type { Context } from './context';
import { type DeviceBlock, pin } from './memory';
import type { LoadedKernel } from './modules';

/** A kernel's parameters may take 4 KiB, and none takes more than 8 bytes. */
const MAX_PARAMETERS = 512;

/**
 * Launches kernels. Each parameter has a slot of 8 bytes, and the list of the slots' addresses that the driver wants
 * is written once. The driver has copied the values by the time that it returns.
 */
export class Launcher {
  launches = 0;
  private readonly list: Pointer;
  private readonly ints: Int32Array;
  private readonly floats: Float32Array;

  constructor(private readonly context: Context) {
    const { address, words } = pin(context, MAX_PARAMETERS * 16);
    this.ints = words;
    this.floats = new Float32Array(words.buffer);
    this.list = address + MAX_PARAMETERS * 8;
    for (let slot = 0; slot < MAX_PARAMETERS; slot++)
      this.setPointer(MAX_PARAMETERS + slot, address + slot * 8);
  }

  launch(
    kernel: LoadedKernel,
    groups: number,
    threads: number,
    blocks: readonly DeviceBlock[],
    args: readonly number[],
  ): void {
    const { parameters, entry } = kernel;
    if (parameters.length > MAX_PARAMETERS)
      fail(
        `${entry} has ${parameters.length} parameters, but CUDA passes ${MAX_PARAMETERS}. Give it fewer inputs.`,
      );
    for (let slot = 0; slot < parameters.length; slot++) {
      const { type, index, derive } = parameters[slot];
      if (type === 'u64') this.setPointer(slot, blocks[index].address);
      else if (type === 'f32') this.floats[2 * slot] = args[index];
      else this.ints[2 * slot] = derive ? derive(args[index]) : args[index];
    }
    const { context } = this;
    const result = context.withMemory(() => this.enqueue(kernel.handle, groups, threads));
    if (result !== CONSTANTS.CUDA_SUCCESS) context.check(`launching ${entry}`, result);
    this.launches++;
  }

  private enqueue(kernel: Pointer, groups: number, threads: number): Result {
    const { driver, stream } = this.context;
    return driver.cuLaunchKernel(kernel, groups, 1, 1, threads, 1, 1, 0, stream, this.list, 0);
  }

  private setPointer(slot: number, address: Pointer): void {
    // An Int32Array keeps the low 32 bits of a number's whole part.
    this.ints[2 * slot] = address;
    this.ints[2 * slot + 1] = address / 2 ** 32;
  }
}
