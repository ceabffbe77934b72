import { emit, type Float, type Int, type ScalarType, traceBlock } from '../../language';
import { pruned } from '../../language/prune';
import { group, hasEffect, Memory, thread } from './instructions';
import type { Access, WorkgroupSource } from './source';

/** Declares what a kernel is given, in the order of its launch, and what its group shares. */
export class Frame {
  readonly buffers: WorkgroupSource['buffers'][number][] = [];
  readonly sharedArrays: WorkgroupSource['shared'][number][] = [];
  readonly arguments: ('float32' | 'int32')[] = [];

  constructor(readonly threads: number) {}

  int(): Int {
    return emit('argument', 'int32', [], this.arguments.push('int32') - 1);
  }

  float(): Float {
    return emit('argument', 'float32', [], this.arguments.push('float32') - 1);
  }

  buffer<T extends ScalarType>(type: T, access: Access): Memory<T> {
    return new Memory(type, this.buffers.push({ type, access }) - 1, false);
  }

  shared<T extends ScalarType>(type: T, size: number): Memory<T> {
    return new Memory(type, this.sharedArrays.push({ type, size }) - 1, true);
  }

  /** The thread's number among all those of the launch. */
  globalThread(): Int {
    return group().mulAdd(this.threads, thread());
  }
}

export function traceWorkgroup(name: string, threads: number, body: (frame: Frame) => void): WorkgroupSource {
  const frame = new Frame(threads);
  const block = traceBlock(() => body(frame));
  const { buffers, sharedArrays: shared } = frame;
  return { name, threads, buffers, shared, arguments: frame.arguments, body: pruned(block, hasEffect) };
}
