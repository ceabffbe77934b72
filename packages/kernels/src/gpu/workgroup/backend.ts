import type { DataId } from '@isotensor/core';
import { type DeviceDataType, fail } from '@isotensor/core/backend';
import type { KernelSource } from '../../language';
import type { Schedules } from '../../schedules';
import { GpuBackend } from '../backend';
import type { Sized } from '../memory/pool';
import { workgroupSchedules } from '../schedules';
import { Lowering } from './lower';
import type { Traits, WorkgroupSource } from './source';

const lowerings = new WeakMap<KernelSource, Lowering>();

/** A GPU with workgroups. It gets every kernel and schedule, and has only to launch them. */
export abstract class WorkgroupBackend<M extends Sized> extends GpuBackend<M> {
  abstract readonly traits: Traits;
  readonly schedules: Partial<Schedules> = workgroupSchedules;
  readonly hasWorkgroups = true;
  readonly takesResidual = ['matMul', 'conv2d', 'depthwiseConv2d'] as const;

  /**
   * Launches `groups` groups, at least one, after all that came before. `source` is the same object whenever it
   * is the same variant, so it can key a weak cache. The lists are the caller's to reuse afterwards.
   */
  protected abstract dispatch(
    source: WorkgroupSource,
    groups: number,
    memories: readonly M[],
    args: readonly number[],
  ): void;

  launch(source: WorkgroupSource, groups: number, buffers: readonly DataId[], args: readonly number[]): void {
    const { maxBuffers } = this.traits;
    if (buffers.length > maxBuffers)
      fail(`the kernel '${source.name}' has ${buffers.length} buffers, but this device binds ${maxBuffers}`);
    if (groups <= 0) return;
    if (this.script) return this.script.add({ source, groups, args: [...args] }, buffers);
    const memories = buffers.map((buffer) => this.memoryOf(buffer));
    this.dispatch(source, groups, memories, args);
  }

  run(
    source: KernelSource,
    size: number,
    dtype: DeviceDataType,
    buffers: readonly DataId[],
    args: readonly number[],
  ): DataId {
    const output = this.allocate(size, dtype);
    if (size === 0) return output;
    try {
      let lowering = lowerings.get(source);
      if (!lowering) lowerings.set(source, (lowering = new Lowering(source)));
      const lowered = lowering.choose(size, args, this.traits);
      this.launch(lowered.code, lowered.groups, [...buffers, output], lowered.args);
    } catch (error) {
      this.disposeData(output);
      throw error;
    }
    return output;
  }
}
