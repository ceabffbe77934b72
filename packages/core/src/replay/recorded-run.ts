import type { Backend, DataId } from '../engine/backend-interface';
import { activeRegistration } from '../engine/backend-registry';
import type { KernelFunc, KernelTable } from '../engine/kernel-registry';
import { closeScope, openScope } from '../engine/scope';
import type { DeviceDataType } from '../tensor/dtype';
import { adopt, bufferOf, fromValues } from '../tensor/make';
import { sizeFromShape } from '../tensor/shape';
import { isHeld } from '../tensor/storage';
import type { Tensor, TensorInfo, TensorSpec } from '../tensor/tensor';
import type { Plan, Recording } from './plan';
import { rehearsal } from './rehearsal';
import { type Recorder, Script } from './script';

export type PureFunction = (inputs: readonly Tensor[]) => Tensor[];

/** Gives one output of a replay, from its inputs and the buffers that it made. */
type Output = (inputs: readonly DataId[], results: readonly DataId[]) => Tensor;

export const isOnDevice = ({ dtype }: TensorSpec): boolean => dtype !== 'string' && dtype !== 'complex64';

/** Runs `body` on stand-ins, and tells which buffers it returned. */
function rehearse(
  body: PureFunction,
  specs: readonly TensorSpec[],
  script: Script,
  recorder: Recorder,
): TensorInfo[] {
  const mark = openScope();
  rehearsal.script = script;
  try {
    const inputs = specs.map(({ shape, dtype }) => {
      const dataId = recorder.standIn(sizeFromShape(shape), dtype as DeviceDataType);
      script.inputs.push(dataId);
      return adopt({ dataId, shape, dtype });
    });
    const outputs = body(inputs);
    if (script.hasGivenUp || !outputs.every(isOnDevice)) script.giveUp();
    return outputs.map((output) => ({ dataId: bufferOf(output), shape: output.shape, dtype: output.dtype }));
  } finally {
    rehearsal.script = undefined;
    closeScope(mark);
    recorder.stop();
  }
}

/** One run of a function on the active backend, ready to be repeated on other inputs of the same kind. */
export class RecordedRun {
  private readonly table: KernelTable;
  private readonly kernels: [string, KernelFunc | undefined][];
  private readonly needed: DataId[];
  private readonly outputs: Output[];
  private readonly recording: Recording;

  /** Throws if the run cannot be recorded. */
  constructor(
    private readonly backend: Backend,
    body: PureFunction,
    specs: readonly TensorSpec[],
  ) {
    const script = new Script();
    const recorder = backend.rehearse?.(script) ?? script.giveUp();
    const results = new Map<DataId, number>();
    this.outputs = rehearse(body, specs, script, recorder).map((output) => outputOf(output, script, results));
    this.table = activeRegistration().table;
    this.kernels = [...script.kernels];
    this.needed = [...script.needed];
    if (!this.needed.every(isHeld)) script.giveUp();
    this.recording = recorder.prepare(script.plan([...results.keys()], recorder.takesBlock) as Plan<never>);
  }

  get isValid(): boolean {
    const { kernels } = this.table;
    for (const [name, kernelFunc] of this.kernels)
      if (kernels.get(name)?.kernelFunc !== kernelFunc) return false;
    return this.recording.isValid && !this.backend.isLost && this.needed.every(isHeld);
  }

  replay(inputs: readonly Tensor[]): Tensor[] {
    const buffers = inputs.map(bufferOf);
    const results = this.recording.replay(buffers);
    return this.outputs.map((output) => output(buffers, results));
  }

  dispose(): void {
    this.recording.dispose();
  }
}

/** An output is an input, a result that the device makes, values from the host, or a constant. */
function outputOf(
  { dataId, shape, dtype }: TensorInfo,
  script: Script,
  results: Map<DataId, number>,
): Output {
  const input = script.inputs.indexOf(dataId);
  if (input >= 0) return (inputs) => adopt({ dataId: inputs[input], shape, dtype });
  if (script.isStandIn(dataId)) {
    const index = results.get(dataId) ?? results.size;
    results.set(dataId, index);
    return (_, made) => adopt({ dataId: made[index], shape, dtype });
  }
  const written = script.written.get(dataId);
  if (written) return () => fromValues(written.values, shape, written.dtype);
  script.needed.add(dataId);
  return () => adopt({ dataId, shape, dtype });
}
