import type { PlannedStep } from '@isotensor/core/internal';
import type { Launch, LaunchList } from '@isotensor/kernels/gpu';
import { argumentWords, type Batch, type Block, layArguments } from './batch';
import type { Connection } from './device/commands';
import type { Shaders } from './shaders';

export interface ListOwner {
  readonly connection: Connection;
  readonly shaders: Shaders;
  readonly batch: Batch;
  count(dispatches: number): void;
}

let listCount = 0;

/** Dispatches that the device keeps, with their arguments. A replay sends only the numbers of its buffers. */
export function recordedList(
  steps: readonly PlannedStep<Launch>[],
  { connection, shaders, batch, count }: ListOwner,
): LaunchList<Block> {
  const { maxGroups, alignment } = connection.info;
  const { purges } = shaders;
  const lengthOf = ({ source }: Launch): number => argumentWords(source.arguments.length, alignment);
  const total = steps.reduce((sum, { work }) => sum + Math.ceil(work.groups / maxGroups) * lengthOf(work), 0);
  const ints = new Int32Array(total);
  const floats = new Float32Array(ints.buffer);
  const dispatches: number[][] = [];
  let at = 0;
  for (const { work, bindings } of steps) {
    const { source, groups, args } = work;
    for (let first = 0; first < groups; first += maxGroups, at += lengthOf(work)) {
      dispatches.push([shaders.idOf(source), Math.min(groups - first, maxGroups), 4 * at, ...bindings]);
      layArguments(ints, floats, at, first, source.arguments, args);
    }
  }
  const [id, { length }] = [++listCount, dispatches];
  connection.keep(id, Int32Array.from(dispatches.flat()), ints);
  return {
    get isValid() {
      return purges === shaders.purges;
    },
    launch(blocks) {
      if (length === 0) return;
      batch.flush();
      connection.replay(id, new Int32Array(blocks.map((block) => block.id)));
      count(length);
    },
    dispose: () => connection.discard(id),
  };
}
