import type { LaunchList } from '@isotensor/core/internal';
import { CONSTANTS } from '../driver/constants';
import type { Pointer } from '../driver/driver';
import type { Context } from './context';
import type { DeviceBlock } from './memory';

const MAX_GRAPHS = 8;

interface Instance {
  readonly blocks: readonly DeviceBlock[];
  graph?: Pointer;
}

/** The launches that a list stands for. */
export interface Launches {
  /** Whether the modules and options are those that it was made with. */
  isCurrent(): boolean;
  enqueue(blocks: readonly DeviceBlock[]): void;
  /** Told of each run that did not go through `enqueue`. */
  count(): void;
}

/**
 * Launches as one CUDA graph. A graph has its addresses built in, and copying inputs and results to fixed ones
 * would cost more than it saves. So there is a graph for each set of blocks, of which a steady loop has one or
 * two. A set is captured when it comes a second time, by when every kernel is loaded and cuBLAS has its memory.
 */
export class Graphs implements LaunchList<DeviceBlock> {
  private readonly instances: Instance[] = [];
  private canCapture = true;

  constructor(
    private readonly context: Context,
    private readonly launches: Launches,
  ) {}

  get isValid(): boolean {
    return this.launches.isCurrent();
  }

  launch(blocks: readonly DeviceBlock[]): void {
    this.context.sparingCaches(() => this.launchOn(blocks));
  }

  dispose(): void {
    for (const { graph } of this.instances.splice(0)) if (graph) this.context.destroy(graph);
  }

  private launchOn(blocks: readonly DeviceBlock[]): void {
    const { context, launches } = this;
    const known = this.instances.find((each) => each.blocks.every((block, i) => block === blocks[i]));
    if (!known) this.remember(blocks);
    else if (known.graph) launches.count();
    else if (this.canCapture) known.graph = this.capture(blocks);
    if (known?.graph)
      context.check('cuGraphLaunch', context.enter().cuGraphLaunch(known.graph, context.stream));
    else launches.enqueue(blocks);
  }

  /** A set that came only once makes room first. */
  private remember(blocks: readonly DeviceBlock[]): void {
    const { instances } = this;
    if (instances.length === MAX_GRAPHS) {
      const unused = instances.findIndex(({ graph }) => !graph);
      const [{ graph }] = instances.splice(unused >= 0 && unused < MAX_GRAPHS - 2 ? unused : 0, 1);
      if (graph) this.context.destroy(graph);
    }
    instances.push({ blocks: [...blocks] });
  }

  /** A driver or a cuBLAS that cannot be captured only costs speed. A lost context shows at the next launch. */
  private capture(blocks: readonly DeviceBlock[]): Pointer | undefined {
    const { context } = this;
    const driver = context.enter();
    const captured = new BigUint64Array(1);
    try {
      const mode = CONSTANTS.CU_STREAM_CAPTURE_MODE_RELAXED;
      context.check('cuStreamBeginCapture', driver.cuStreamBeginCapture(context.stream, mode));
      try {
        this.launches.enqueue(blocks);
      } finally {
        context.check('cuStreamEndCapture', driver.cuStreamEndCapture(context.stream, captured));
      }
      return context.make('cuGraphInstantiateWithFlags', 'cuGraphExecDestroy', (graph) =>
        driver.cuGraphInstantiateWithFlags(graph, Number(captured[0]), 0),
      );
    } catch {
      this.canCapture = false;
      return undefined;
    } finally {
      if (captured[0]) context.check('cuGraphDestroy', driver.cuGraphDestroy(Number(captured[0])));
    }
  }
}
