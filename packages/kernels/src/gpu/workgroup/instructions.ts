// The builders of the instructions in `source.ts`.
import { emit, type Int, int, type Operand, type ScalarType, type Value } from '../../language';
import type { GpuInstruction } from './source';

const EFFECTS: readonly string[] = [
  'gpu.store',
  'gpu.atomicAdd',
  'gpu.storeShared',
  'gpu.barrier',
] satisfies GpuInstruction[];

export const hasEffect = ({ op }: Value): boolean => EFFECTS.includes(op);

export const thread = (): Int => emit('gpu.thread', 'int32', []);
export const group = (): Int => emit('gpu.group', 'int32', []);

export function barrier(): void {
  emit('gpu.barrier', 'int32', []);
}

export function shuffle<T extends ScalarType>(value: Value<T>, mask: number): Value<T> {
  return emit('gpu.shuffle', value.type, [value], mask);
}

const indexOf = (index: Operand<'int32'>): Int => int(0).like(index);

/** A buffer or a shared array, inside a kernel. A run is one element, or four from a multiple of 4. */
export class Memory<T extends ScalarType = ScalarType> {
  constructor(
    readonly type: T,
    private readonly slot: number,
    private readonly isShared: boolean,
  ) {}

  load(index: Operand<'int32'>): Value<T> {
    return emit(this.isShared ? 'gpu.loadShared' : 'load', this.type, [indexOf(index)], this.slot);
  }

  loadRun(index: Operand<'int32'>, length: number): Value<T>[] {
    if (length === 1) return [this.load(index)];
    const op = this.isShared ? 'gpu.loadShared' : 'gpu.loadQuad';
    const quad = emit(op, this.type, [indexOf(index)], this.slot, true);
    return [0, 1, 2, 3].map((lane) => emit('gpu.lane', this.type, [quad], lane, false));
  }

  store(index: Operand<'int32'>, value: Value<T>): void {
    emit(
      this.isShared ? 'gpu.storeShared' : 'gpu.store',
      this.type,
      [indexOf(index), value],
      this.slot,
      false,
    );
  }

  storeRun(index: Operand<'int32'>, run: readonly Value<T>[]): void {
    this.store(index, run.length === 1 ? run[0] : emit('gpu.quad', this.type, run, undefined, true));
  }

  atomicAdd(this: Memory<'int32'>, index: Int, value: Int): void {
    emit('gpu.atomicAdd', 'int32', [index, value], this.slot);
  }
}
