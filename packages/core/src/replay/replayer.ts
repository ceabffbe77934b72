import { recording } from '../autodiff/tape';
import type { Backend, DataId } from '../engine/backend-interface';
import { activeBackend } from '../engine/backend-registry';
import { observers } from '../engine/hooks';
import { sameShape } from '../tensor/shape';
import { isOlder, Storage } from '../tensor/storage';
import type { Tensor, TensorSpec } from '../tensor/tensor';
import { isOnDevice, type PureFunction, RecordedRun } from './recorded-run';
import { rehearsal } from './rehearsal';

/** After each recording that fails or goes stale, this many times as many plain runs pass before the next. */
const BACK_OFF = 4;

/** The run of a pure function that is going on, plainly. */
let plainRun: { readonly since: number; readonly inputs: readonly Tensor[] } | undefined;

/** Whether a pure function is running, and this buffer is one of its constants, such as a model's weight. */
export function isConstant(dataId: DataId): boolean {
  if (!plainRun || !isOlder(dataId, plainRun.since)) return false;
  return !plainRun.inputs.some((input) => input.storage?.dataId === dataId);
}

/**
 * Runs a function plainly once, and from then on repeats what the backend did for it, without calling it.
 * The function's results must follow from its inputs and from tensors that never change, and it must have no
 * other effect. Whenever a replay will not do, the run is a plain one.
 */
export class Replayer {
  private backend: Backend | undefined;
  private specs: readonly TensorSpec[] = [];
  private recorded: RecordedRun | undefined;
  private plainRunsLeft = 1;
  private patience = 1;

  constructor(private readonly body: PureFunction) {}

  /** The inputs stay the caller's, and the results are new. */
  run(inputs: readonly Tensor[]): Tensor[] {
    const backend = activeBackend();
    const isWatched = observers.length > 0 || recording.tapes.length > 0 || rehearsal.script;
    if (isWatched || !backend.rehearse || !inputs.every(isOnDevice)) return this.body(inputs);
    if (backend !== this.backend || !this.fits(inputs)) this.startOver(backend, inputs);
    if (this.recorded?.isValid === false) this.backOff();
    if (!this.recorded && this.plainRunsLeft <= 0) this.record(backend);
    if (!this.recorded) return this.runPlainly(inputs);
    try {
      const results = this.recorded.replay(inputs);
      // Else setbacks that are hours apart would add up, until nothing was recorded any more.
      if (this.patience > 1) this.patience--;
      return results;
    } catch {
      // A plain run tells better what is wrong with the inputs. If nothing is, the fault was the recording's.
      const results = this.runPlainly(inputs);
      this.backOff();
      return results;
    }
  }

  /** Frees the recording. A later run starts afresh. */
  dispose(): void {
    this.recorded?.dispose();
    this.recorded = this.backend = undefined;
  }

  private fits(inputs: readonly Tensor[]): boolean {
    const { specs } = this;
    if (inputs.length !== specs.length) return false;
    return inputs.every(
      ({ shape, dtype }, i) => dtype === specs[i].dtype && sameShape(shape, specs[i].shape),
    );
  }

  private startOver(backend: Backend, inputs: readonly Tensor[]): void {
    this.dispose();
    this.backend = backend;
    this.specs = inputs.map(({ shape, dtype }) => ({ shape: [...shape], dtype }));
    this.plainRunsLeft = this.patience = 1;
  }

  private backOff(): void {
    this.recorded?.dispose();
    this.recorded = undefined;
    this.plainRunsLeft = this.patience;
    this.patience *= BACK_OFF;
  }

  private record(backend: Backend): void {
    try {
      this.recorded = new RecordedRun(backend, this.body, this.specs);
    } catch {
      this.backOff();
    }
  }

  private runPlainly(inputs: readonly Tensor[]): Tensor[] {
    const outer = plainRun;
    plainRun ??= { since: Storage.made, inputs };
    try {
      const results = this.body(inputs);
      this.plainRunsLeft--;
      return results;
    } finally {
      plainRun = outer;
    }
  }
}
