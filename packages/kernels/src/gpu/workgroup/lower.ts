// From a portable kernel to one for workgroups.
import { type Int, type KernelSource, when } from '../../language';
import { replay } from '../../language/replay';
import { coordinatesOf } from './coordinates';
import { traceWorkgroup } from './frame';
import type { WorkgroupSource } from './source';

const THREADS = 128;

/** A thread for each element. The output is the last buffer. */
export function lower(source: KernelSource): WorkgroupSource {
  return traceWorkgroup(source.name, THREADS, (frame) => {
    const args = source.arguments.map((type) => (type === 'int32' ? frame.int() : frame.float()));
    for (const type of source.buffers) frame.buffer(type, 'read');
    const output = frame.buffer(source.result.type, 'write');
    const shape = args.slice(0, source.rank) as Int[];
    const index = frame.globalThread();
    when(index.lt(shape.reduce((size, length) => size.mul(length))), () => {
      const at = coordinatesOf(index, shape);
      const element = replay(source.body, source.result, ({ op, immediate }) =>
        op === 'argument'
          ? args[immediate as number]
          : op === 'coordinate'
            ? at[immediate as number]
            : undefined,
      );
      output.store(index, element);
    });
  });
}
