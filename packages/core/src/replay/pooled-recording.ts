import type { DataId } from '../engine/backend-interface';
import type { DeviceDataType, TypedArray } from '../tensor/dtype';
import { Check, type Plan, type PlannedStep, type Recording, Written } from './plan';

/** Enough for results that take turns as inputs, or that the caller holds on to for a run or two. */
const BLOCKS_PER_PLACE = 4;

/** Steps in the form that a device takes all at once. */
export interface LaunchList<M> {
  readonly isValid: boolean;
  /** Runs them after all that came before. The list is the caller's to reuse afterwards. */
  launch(memories: readonly M[]): void;
  dispose(): void;
}

/** A device's blocks of memory, of type `M`. */
export interface Blocks<M> {
  take(bytes: number): M;
  /** Takes this very block, if it is idle. */
  takeAgain(memory: M): boolean;
  give(memory: M): void;
}

/** What a recording needs of its backend. */
export interface Stage<M, Work> {
  readonly pool: Blocks<M>;
  /** The recordings that are not yet disposed. */
  readonly recordings: Set<PooledRecording<M, Work>>;
  peek(dataId: DataId): TypedArray | undefined;
  memoryOf(dataId: DataId): M;
  uploaded(values: TypedArray, dtype: DeviceDataType): M;
  bufferOver(memory: M, size: number, dtype: DeviceDataType): DataId;
  listOf(steps: readonly PlannedStep<Work>[]): LaunchList<M>;
}

/**
 * The recording of a device whose memory is a pool of blocks. It borrows its places for each replay, so recordings
 * share their memory with each other and with eager ops. It asks for the blocks that it had before, since the
 * device keeps what it has made for those.
 */
export class PooledRecording<M, Work> implements Recording {
  /** The memory of the values that the run wrote from the host. */
  readonly owned: M[] = [];
  private readonly constants: M[];
  private readonly checks: PlannedStep<Check>[];
  private readonly usual: M[][];
  private readonly list: LaunchList<M>;

  constructor(
    private readonly plan: Plan<Work>,
    private readonly stage: Stage<M, Work>,
  ) {
    const { steps, inputCount } = plan;
    // As in eager mode, only what the host holds is checked, and of all that varies that can be only an input.
    this.checks = steps.filter(
      (step): step is PlannedStep<Check> => step.work instanceof Check && step.bindings[0] < inputCount,
    );
    this.usual = plan.places.map(() => []);
    try {
      this.constants = plan.constants.map((constant) =>
        constant instanceof Written ? this.own(constant) : stage.memoryOf(constant),
      );
      this.list = stage.listOf(
        steps.filter((step): step is PlannedStep<Work> => !(step.work instanceof Check)),
      );
    } catch (error) {
      for (const memory of this.owned) stage.pool.give(memory);
      throw error;
    }
    stage.recordings.add(this);
  }

  get isValid(): boolean {
    return this.stage.recordings.has(this) && this.list.isValid;
  }

  replay(inputs: readonly DataId[]): DataId[] {
    const { plan, stage } = this;
    for (const { work, bindings } of this.checks) work.run(stage.peek(inputs[bindings[0]]) ?? []);
    const memories = inputs.map((input) => stage.memoryOf(input));
    const places = this.usual.map((blocks) => blocks.find((block) => stage.pool.takeAgain(block)));
    let handedOver = 0;
    try {
      places.forEach((block, i) => memories.push((places[i] = block ?? this.takeAnother(i))));
      if (!this.isValid) throw new Error('the recording gave back its memory');
      this.list.launch(memories.concat(this.constants));
      handedOver = plan.results.length;
      return plan.results.map((dtype, i) => stage.bufferOver(places[i] as M, plan.places[i], dtype));
    } finally {
      for (const block of places.slice(handedOver)) if (block) stage.pool.give(block);
    }
  }

  dispose(): void {
    if (!this.stage.recordings.delete(this)) return;
    for (const memory of this.owned) this.stage.pool.give(memory);
    this.list.dispose();
  }

  private own({ values, dtype }: Written): M {
    const memory = this.stage.uploaded(values, dtype);
    this.owned.push(memory);
    return memory;
  }

  private takeAnother(place: number): M {
    const block = this.stage.pool.take(4 * Math.max(this.plan.places[place], 1));
    if (this.usual[place].push(block) > BLOCKS_PER_PLACE) this.usual[place].shift();
    return block;
  }
}
