import { type DataType, scalar, type Tensor, tidy, type Variable } from '@isotensor/core';
import { type HostEffect, withTracer } from '@isotensor/core/internal';
import { prepare } from '../passes';
import { prune } from '../passes/prune';
import type { ConstantPool } from './constant-pool';
import { FunctionRecorder, type HostStep } from './function-recorder';
import { fromPlanes, mapLeaves, mapTensors, planesOf } from './nesting';
import type { PreparedProgram } from './prepared-program';
import type { Term } from './shaped-program';

/** Where a tensor's planes are among the outputs of a program. */
class Output {
  constructor(
    readonly dtype: DataType,
    readonly at: number,
  ) {}
}

const isOutput = (value: unknown): value is Output => value instanceof Output;

/** One trace of a function, ready to run. */
export class TracedFunction {
  private readonly program: PreparedProgram;
  /** The result, with an `Output` for each tensor. */
  private template: unknown;
  private readonly read: Variable[] = [];
  private readonly assigned: [Variable, Output][] = [];
  private readonly wasTrainable = new Map<Variable, boolean>();
  private readonly hostSteps: readonly HostStep[];

  /** @param call calls the function with traced arguments. */
  constructor(call: (args: unknown) => unknown, args: unknown, pool: ConstantPool) {
    const recorder = new FunctionRecorder();
    const [inputs, outputs]: Term[][] = [[], []];
    const output = (dtype: DataType, planes: Term[]): Output =>
      new Output(dtype, outputs.push(...planes) - planes.length);
    const traced = (tensor: Tensor): Tensor => {
      if (tensor.dtype === 'string') return tensor.clone();
      const planes = planesOf(tensor).map((plane) => recorder.input(plane));
      inputs.push(...planes);
      return fromPlanes(
        tensor.dtype,
        planes.map((term) => recorder.tensorFor(term)),
      );
    };
    const recorded = (tensor: Tensor): Output =>
      output(
        tensor.dtype,
        planesOf(tensor).map((plane) => recorder.termOf(plane)),
      );

    try {
      let variables: ReturnType<FunctionRecorder['finalValues']> = [];
      let ops;
      try {
        withTracer(recorder, () =>
          tidy(() => {
            recorder.swapVariables();
            this.template = mapTensors(checked(call(mapTensors(args, traced))), recorded, true);
            variables = recorder.finalValues();
          }),
        );
      } finally {
        ops = recorder.restoreVariables();
      }
      for (const { variable, before, after } of variables) {
        if (after.every((term, i) => term === before[i])) continue;
        this.assigned.push([variable, output(variable.dtype, after)]);
        this.wasTrainable.set(variable, variable.trainable);
      }
      ops = prune({ inputs, ops, outputs }).ops;
      for (const { variable, before } of variables) {
        if (before.every(({ uses }) => uses === 0)) continue;
        this.read.push(variable);
        this.wasTrainable.set(variable, variable.trainable);
        inputs.push(...before);
      }
      this.hostSteps = recorder.hostSteps;
      for (const step of this.hostSteps) if ('term' in step) inputs.push(step.term);
      this.program = prepare({ inputs, ops, outputs }, pool);
    } finally {
      recorder.dispose();
    }
    this.program.claimConstants();
  }

  /** Whether all that the trace took for granted still holds. */
  get isCurrent(): boolean {
    for (const [variable, trainable] of this.wasTrainable) {
      if (variable.isDisposed || variable.trainable !== trainable) return false;
    }
    return this.program.isCurrent;
  }

  /** A run that fails leaves variables and optimizers as they were. */
  run(args: readonly Tensor[]): unknown {
    const applied: HostEffect[] = [];
    try {
      return tidy(() => {
        const inputs: Tensor[] = [];
        for (const tensor of args) inputs.push(...planesOf(tensor));
        for (const variable of this.read) inputs.push(...planesOf(variable));
        for (const step of this.hostSteps) {
          if ('term' in step) inputs.push(scalar(step.read()));
          else {
            step.apply();
            applied.push(step);
          }
        }
        const outputs = this.program.run(inputs);
        const map = ({ dtype, at }: Output): Tensor => fromPlanes(dtype, outputs, at);
        for (const [variable, value] of this.assigned) variable.assign(map(value));
        return mapLeaves(this.template, { isLeaf: isOutput, map, entersInstances: true });
      });
    } catch (error) {
      for (const effect of applied.reverse()) effect.undo();
      throw error;
    }
  }

  dispose(): void {
    this.program.dispose();
  }
}

function checked(result: unknown): unknown {
  if (typeof (result as Partial<Promise<unknown>> | undefined)?.then !== 'function') return result;
  // It goes on with tensors that are gone, and its failure would otherwise end the process.
  (result as Promise<unknown>).then(undefined, () => undefined);
  throw new Error('compile: the function returned a promise. Await outside, and compile what lies between.');
}
