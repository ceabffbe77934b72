import { type Backend, engine, type NamedTensors, type Tensor, tidy } from '@isotensor/core';
import { activeBackend, bufferOf, getOpDefinition, sameShape, view } from '@isotensor/core/backend';
import { kernelRevision, prepareKernel, Replayer } from '@isotensor/core/internal';
import type { Lease } from './constant-pool';
import { operandsOf, type ShapedOp, type ShapedProgram, type Term } from './shaped-program';

type Call = (inputs: NamedTensors) => Tensor | Tensor[];

/** One op, with its values as positions in a list. */
interface Step {
  readonly call: Call;
  readonly slots: readonly string[];
  readonly operands: readonly (number | readonly number[])[];
  /** Of its first output. The others follow. */
  readonly result: number;
  /** The values that no later step needs. */
  readonly expired: number[];
}

function callOf({ name, type, attrs, outputs, givesList }: ShapedOp): Call {
  if (type === 'Reshape') return ({ x }) => view(x as Tensor, outputs[0].shape);
  const specs = outputs.map(({ shape, dtype }) => ({ shape, dtype }));
  const definition = getOpDefinition(name);
  if (definition) return prepareKernel(definition, attrs, givesList ? specs : specs[0]);
  return (inputs) => {
    const results = engine().runKernel<Tensor | Tensor[]>(name, inputs, attrs);
    const found = [results].flat();
    const fits = ({ shape, dtype }: Tensor, i: number): boolean =>
      dtype === specs[i].dtype && sameShape(shape, specs[i].shape);
    if (found.length === specs.length && found.every(fits)) return results;
    throw new Error(
      `compile: the kernel '${name}' gave other shapes than when it was traced. Call it outside.`,
    );
  };
}

function runSteps(steps: readonly Step[], values: Tensor[]): void {
  for (let i = 0; i < steps.length; i++) {
    const { call, slots, operands, result, expired } = steps[i];
    const inputs: NamedTensors = {};
    for (let slot = 0; slot < slots.length; slot++) {
      const at = operands[slot];
      inputs[slots[slot]] = typeof at === 'number' ? values[at] : gathered(values, at);
    }
    const results = call(inputs);
    if (Array.isArray(results)) for (let j = 0; j < results.length; j++) values[result + j] = results[j];
    else values[result] = results;
    for (let j = 0; j < expired.length; j++) values[expired[j]].dispose();
  }
}

function gathered(values: readonly Tensor[], positions: readonly number[]): Tensor[] {
  return positions.map((position) => values[position]);
}

/** A program as a list of calls for the active backend, on which nothing is left to look up or to infer. */
export class PreparedProgram {
  private readonly backend: Backend = activeBackend();
  private readonly revision = kernelRevision();
  private readonly constants: readonly Tensor[];
  /** Ops that have no inputs and give something new each time. Their results are inputs of the rest. */
  private readonly draws: readonly Call[];
  /** Whether the same inputs and draws give the same results. */
  readonly isPure: boolean;
  private readonly steps: Step[] = [];
  private readonly outputs: readonly number[];
  private readonly replayer = new Replayer((inputs) => this.compute(inputs));

  /** Takes over the lease. */
  constructor(
    { inputs, ops, outputs }: ShapedProgram,
    private readonly lease: Lease,
  ) {
    const isDraw = (op: ShapedOp): boolean =>
      !op.isPure && !op.givesList && operandsOf(op.inputs).length === 0;
    const [draws, rest] = [ops.filter(isDraw), ops.filter((op) => !isDraw(op))];
    this.constants = [...lease.tensors.values()];
    this.draws = draws.map(callOf);
    this.isPure = rest.every(({ isPure }) => isPure);

    const given = [...lease.tensors.keys(), ...inputs, ...draws.map((op) => op.outputs[0])];
    const positions = new Map(given.map((term, position) => [term, position]));
    const positionOf = (term: Term): number => positions.get(term) as number;
    const lastUse = new Map<number, Step>();
    for (const op of rest) {
      const slots = Object.keys(op.inputs);
      const operands = slots.map((slot) => {
        const held = op.inputs[slot] as Term | Term[];
        return Array.isArray(held) ? held.map(positionOf) : positionOf(held);
      });
      const step = { call: callOf(op), slots, operands, result: positions.size, expired: [] };
      for (const term of op.outputs) positions.set(term, positions.size);
      for (const term of [...operandsOf(op.inputs), ...op.outputs]) lastUse.set(positionOf(term), step);
      this.steps.push(step);
    }
    this.outputs = outputs.map(positionOf);
    for (const position of this.outputs) lastUse.delete(position);
    for (const [position, step] of lastUse) if (position >= given.length) step.expired.push(position);
  }

  /** Whether the backend and the kernels are still those that it was prepared for. */
  get isCurrent(): boolean {
    return this.backend === activeBackend() && this.revision === kernelRevision();
  }

  /** To be called when the trace has let go of the constants. */
  claimConstants(): void {
    for (const tensor of this.lease.tensors.values()) tensor.claimBuffer();
  }

  /** Borrows real inputs of the traced shapes. The results are new tensors. */
  run(inputs: readonly Tensor[]): Tensor[] {
    if (this.draws.length === 0) return this.replayOrCompute(inputs);
    return tidy(() => this.replayOrCompute([...inputs, ...this.draws.map((draw) => draw({}) as Tensor)]));
  }

  dispose(): void {
    this.replayer.dispose();
    this.lease.release();
  }

  private replayOrCompute(inputs: readonly Tensor[]): Tensor[] {
    return this.isPure ? this.replayer.run(inputs) : this.compute(inputs);
  }

  /** All the work on the device, as one function from buffers to buffers. */
  private compute(inputs: readonly Tensor[]): Tensor[] {
    return tidy(() => {
      const values = [...this.constants, ...inputs];
      for (const value of values) bufferOf(value);
      runSteps(this.steps, values);
      return this.outputs.map((position) => view(values[position]));
    });
  }
}
