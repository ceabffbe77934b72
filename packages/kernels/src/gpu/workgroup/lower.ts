// From a portable kernel to one for workgroups. Its output is the last buffer.
import { type Int, type KernelSource, type Value, when } from '../../language';
import { replay } from '../../language/replay';
import { coordinatesOf, upTo } from './coordinates';
import { traceWorkgroup } from './frame';
import { planQuads, type QuadPlan } from './quads';
import type { Traits, WorkgroupSource } from './source';

const THREADS = 128;

/** A smaller kernel is over before wide loads could matter, and is spared compiling a second form. */
const MIN_QUAD_SIZE = 1 << 15;

/** A thread for each element, or for each quad of them. */
function lower(source: KernelSource, quads?: QuadPlan): WorkgroupSource {
  return traceWorkgroup(source.name, THREADS, (frame) => {
    const args = source.arguments.map((type) => (type === 'int32' ? frame.int() : frame.float()));
    const inputs = source.buffers.map((type) => frame.buffer(type, 'read'));
    const output = frame.buffer(source.result.type, 'write');
    const shape = args.slice(0, source.rank) as Int[];
    const run = quads ? 4 : 1;
    const index = frame.globalThread().mul(run);

    when(index.lt(shape.reduce((size, length) => size.mul(length))), () => {
      const at = coordinatesOf(index, shape);
      const loaded = new Map<Value, Value[]>();
      const elementAt = (lane: number): Value =>
        replay(source.body, source.result, (value, [address]) => {
          const slot = value.immediate as number;
          if (value.op === 'argument') return args[slot];
          if (value.op === 'coordinate') return at[slot].add(slot === source.rank - 1 ? lane : 0);
          if (!quads?.loads.has(value)) return undefined;
          if (lane === 0) loaded.set(value, inputs[slot].loadRun(address as Int, run));
          return loaded.get(value)?.[lane];
        });
      output.storeRun(index, upTo(run).map(elementAt));
    });
  });
}

/** The forms of one portable kernel, each made when it is first needed. */
export class Lowering {
  private readonly quads: QuadPlan | undefined;
  private byElement: WorkgroupSource | undefined;
  private byQuad: WorkgroupSource | undefined;

  constructor(private readonly source: KernelSource) {
    this.quads = planQuads(source);
  }

  choose(size: number, args: readonly number[], traits: Traits): [code: WorkgroupSource, groups: number] {
    const { source, quads } = this;
    if (traits.hasFastSharedMemory && size >= MIN_QUAD_SIZE && quads?.aligned.every((i) => args[i] % 4 === 0))
      return [(this.byQuad ??= lower(source, quads)), Math.ceil(size / 4 / THREADS)];
    return [(this.byElement ??= lower(source)), Math.ceil(size / THREADS)];
  }
}
