// From a portable kernel to one for workgroups. Its output is the last buffer.
import { type Int, type KernelSource, loop, type Value, when } from '../../language';
import { coordinatesOf, divide, sizeOf, upTo } from '../../language/coordinates';
import { retrace, type Substitute } from '../../language/retrace';
import { type Frame, traceWorkgroup } from './frame';
import type { Memory } from './instructions';
import { planQuads, type QuadPlan } from './quads';
import type { Traits, WorkgroupSource } from './source';

const THREADS = 128;

/** A smaller kernel is over before wide loads could matter, and is spared compiling a second form. */
const MIN_QUAD_SIZE = 1 << 15;

const MAX_STRETCH = 32;

interface Ports {
  readonly inputs: readonly Memory[];
  readonly output: Memory;
  readonly shape: Int[];
  elementAt(at: readonly Int[], substitute?: Substitute): Value;
}

function lower(source: KernelSource, body: (ports: Ports, frame: Frame) => void): WorkgroupSource {
  return traceWorkgroup(source.name, THREADS, (frame) => {
    const args = source.arguments.map((type) => (type === 'int32' ? frame.int() : frame.float()));
    const inputs = source.buffers.map((type) => frame.buffer(type, 'read'));
    const output = frame.buffer(source.result.type, 'write');
    const elementAt: Ports['elementAt'] = (at, substitute) =>
      retrace(source.body, source.result, (value, operands) => {
        const given = value.op === 'argument' ? args : value.op === 'coordinate' ? at : undefined;
        return given?.[value.immediate as number] ?? substitute?.(value, operands);
      });
    body({ inputs, output, shape: args.slice(0, source.rank) as Int[], elementAt }, frame);
  });
}

function byElement({ output, shape, elementAt }: Ports, frame: Frame): void {
  const index = frame.globalThread();
  when(index.lt(sizeOf(shape)), () => output.store(index, elementAt(coordinatesOf(index, shape))));
}

function byQuad({ loads }: QuadPlan, { inputs, output, shape, elementAt }: Ports, frame: Frame): void {
  const index = frame.globalThread().mul(4);
  when(index.lt(sizeOf(shape)), () => {
    const at = coordinatesOf(index, shape);
    const quads = new Map<Value, Value[]>();
    const elements = upTo(4).map((lane) =>
      elementAt(at.with(-1, at[at.length - 1].add(lane)), (value, [address]) => {
        if (lane === 0 && loads.has(value))
          quads.set(value, inputs[value.immediate as number].loadRun(address as Int, 4));
        return quads.get(value)?.[lane];
      }),
    );
    output.storeRun(index, elements);
  });
}

/** Where a CPU plays the GPU, starting a thread costs more than most kernels, so each takes a stretch of a row. */
function byStretch({ output, shape, elementAt }: Ports, frame: Frame): void {
  const [stretch, stretchesInRow, count] = [frame.int(), frame.int(), frame.int()];
  const index = frame.globalThread();
  when(index.lt(count), () => {
    const [row, which] = divide(index, stretchesInRow);
    const [at, width] = [coordinatesOf(row, shape.slice(0, -1)), shape[shape.length - 1]];
    const [from, start] = [which.mul(stretch), row.mul(width)];
    loop({ from, to: from.add(stretch).min(width) }, (column) =>
      output.store(start.add(column), elementAt([...at, column])),
    );
  });
}

export interface Lowered {
  readonly code: WorkgroupSource;
  readonly groups: number;
  readonly args: readonly number[];
}

/** The forms of one portable kernel, each made when it is first needed. */
export class Lowering {
  private readonly quads: QuadPlan | undefined;
  private readonly forms: Partial<Record<'element' | 'quad' | 'stretch', WorkgroupSource>> = {};

  constructor(private readonly source: KernelSource) {
    this.quads = planQuads(source);
  }

  choose(size: number, args: readonly number[], { hasFastSharedMemory, occupancy }: Traits): Lowered {
    const { source, quads, forms } = this;
    if (!hasFastSharedMemory) {
      const width = args[source.rank - 1];
      const stretchesInRow = Math.ceil(width / Math.min(Math.ceil(size / occupancy), MAX_STRETCH));
      const count = (size / width) * stretchesInRow;
      const code = (forms.stretch ??= lower(source, byStretch));
      return {
        code,
        groups: Math.ceil(count / THREADS),
        args: [...args, Math.ceil(width / stretchesInRow), stretchesInRow, count],
      };
    }
    if (size >= MIN_QUAD_SIZE && quads?.aligned.every((i) => args[i] % 4 === 0)) {
      const code = (forms.quad ??= lower(source, (ports, frame) => byQuad(quads, ports, frame)));
      return { code, groups: Math.ceil(size / 4 / THREADS), args };
    }
    return { code: (forms.element ??= lower(source, byElement)), groups: Math.ceil(size / THREADS), args };
  }
}
