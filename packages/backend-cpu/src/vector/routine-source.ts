import { type Block, emit, type Float, type Int, traceBlock } from '@isotensor/kernels';

/** A function over a range of independent items, in the kernel language with the `cpu.` instructions. */
export interface RoutineSource {
  readonly name: string;
  readonly arguments: readonly ('float32' | 'int32')[];
  readonly body: Block;
}

/** What the code of a routine can ask for. Arguments are read in the order of asking. */
export interface Frame {
  readonly begin: Int;
  readonly end: Int;
  readonly thread: Int;
  int(): Int;
  float(): Float;
}

export function traceRoutine(name: string, trace: (frame: Frame) => void): RoutineSource {
  const types: ('float32' | 'int32')[] = [];
  const body = traceBlock(() => {
    const [begin, end, thread] = [0, 1, 2].map((index) => emit('cpu.parameter', 'int32', [], index));
    const int = (): Int => emit('argument', 'int32', [], types.push('int32') - 1);
    const float = (): Float => emit('argument', 'float32', [], types.push('float32') - 1);
    trace({ begin, end, thread, int, float });
  });
  return { name, arguments: types, body };
}
