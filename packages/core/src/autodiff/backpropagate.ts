import { runKernel } from '../engine/dispatch';
import { describeValue } from '../engine/errors';
import { observedOp, observers } from '../engine/hooks';
import { scoped } from '../engine/scope';
import { sameShape } from '../tensor/shape';
import { Tensor, type TensorSpec } from '../tensor/tensor';
import { listOf, releaseStep, save, type Step, type Tape, type Traced } from './tape';

/** A constant with the shape and dtype that a gradient of `like` has. */
export function constantGradient({ shape, dtype }: TensorSpec, value: number): Tensor {
  return runKernel('Fill', {}, { shape, value, dtype: dtype === 'complex64' ? dtype : 'float32' }) as Tensor;
}

/** The gradient so far of each value. Each is freed as soon as it has been passed on. */
export class GradientSums {
  private readonly sums = new Map<number, Tensor>();

  get({ valueId }: Traced): Tensor | undefined {
    return this.sums.get(valueId);
  }

  add({ valueId }: Traced, gradient: Tensor): void {
    const previous = this.sums.get(valueId);
    this.sums.set(
      valueId,
      save(previous ? (runKernel('Add', { a: previous, b: gradient }) as Tensor) : gradient),
    );
    previous?.dispose();
  }

  drop({ valueId }: Traced): void {
    this.sums.get(valueId)?.dispose();
    this.sums.delete(valueId);
  }

  dispose(): void {
    for (const sum of this.sums.values()) sum.dispose();
  }
}

/** Plays a tape backwards, and uses it up. The gradients are ops, so the tapes around it record them. */
export function backpropagate(tape: Tape, sums: GradientSums): void {
  for (let step = tape.steps.at(-1); step; step = tape.steps.at(-1)) {
    const outputs = listOf(step.outputs);
    if (outputs.some((output) => sums.get(output))) scoped(passBack.bind(undefined, step, tape, sums));
    for (const output of outputs) sums.drop(output);
    releaseStep(step);
    tape.steps.pop();
  }
}

function passBack(
  { name, inputs, outputs, saved, backward }: Step,
  { watched }: Tape,
  sums: GradientSums,
): void {
  if (!backward) throw new Error(`Cannot compute the gradient: gradient function not found for ${name}.`);
  const upstream = (output: Traced): Tensor => sums.get(output) ?? constantGradient(output, 0);
  const gradients = backward(
    Array.isArray(outputs) ? outputs.map(upstream) : upstream(outputs),
    saved as Tensor[],
  );

  for (const slot in inputs) {
    const sources = listOf(inputs[slot]);
    if (!sources.some(({ valueId }) => watched.has(valueId))) continue;
    if (typeof gradients?.[slot] !== 'function') {
      throw new Error(`The gradient of ${name} gives no function for its input '${slot}'.`);
    }
    const result =
      observers.length > 0
        ? observedOp(`the gradient of ${name}`, () => gradients[slot](), backpropagate)
        : gradients[slot]();
    if (result === undefined) continue;
    const results = listOf(result);
    sources.forEach((source, i) => {
      if (watched.has(source.valueId)) sums.add(source, checked(results[i], source, name, slot));
    });
  }
}

function checked(gradient: Tensor, { shape, dtype }: Traced, name: string, slot: string): Tensor {
  const expected = dtype === 'complex64' ? dtype : 'float32';
  if (gradient instanceof Tensor && gradient.dtype === expected && sameShape(gradient.shape, shape))
    return gradient;
  const found =
    gradient instanceof Tensor ? `${gradient.dtype} [${gradient.shape}]` : describeValue(gradient);
  throw new Error(
    `The gradient of ${name} for its input '${slot}' must be ${expected} [${shape}], but is ${found}.`,
  );
}
