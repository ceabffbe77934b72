import type { LaunchList, PlannedStep } from '@isotensor/core/internal';
import type { Launch } from '@isotensor/kernels/gpu';
import { argumentWords, type Batch, type Block, layArguments } from './batch';
import type { Connection } from './device/commands';
import type { Shaders } from './shaders';

export interface ListOwner {
  readonly connection: Connection;
  readonly shaders: Shaders;
  readonly batch: Batch;
  count(dispatches: number): void;
  dispatch(launch: Launch, blocks: readonly Block[]): void;
}

let listCount = 0;

/** A submit costs more than laying out so many dispatches anew. The ring has room for the largest arguments of all. */
const MAX_BATCHED = 16;

/**
 * Dispatches that the device keeps, with their arguments. A replay sends only the numbers of its buffers. A short
 * list joins the open batch instead, and shares its submit.
 */
export function recordedList(
  steps: readonly PlannedStep<Launch>[],
  { connection, shaders, batch, count, dispatch }: ListOwner,
): LaunchList<Block> {
  const { maxGroups, alignment } = connection.info;
  const { purges } = shaders;
  const lengthOf = ({ source }: Launch): number => argumentWords(source.arguments.length, alignment);
  const total = steps.reduce((sum, { work }) => sum + Math.ceil(work.groups / maxGroups) * lengthOf(work), 0);
  const length = steps.reduce((sum, { work }) => sum + Math.ceil(work.groups / maxGroups), 0);
  if (length <= MAX_BATCHED) {
    const launch = (blocks: readonly Block[]): void => {
      batch.makeRoom(length, total);
      for (const { work, bindings } of steps)
        dispatch(
          work,
          bindings.map((binding) => blocks[binding]),
        );
    };
    return { isValid: true, launch, dispose: () => undefined };
  }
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
  const id = ++listCount;
  connection.keep(id, Int32Array.from(dispatches.flat()), ints);
  return {
    get isValid() {
      return purges === shaders.purges;
    },
    launch(blocks) {
      batch.flush();
      connection.replay(id, new Int32Array(blocks.map((block) => block.id)));
      count(length);
    },
    dispose: () => connection.discard(id),
  };
}
