import { checkFunction } from '../engine/errors';
import { scoped, track } from '../engine/scope';
import { view } from '../tensor/make';
import { Tensor } from '../tensor/tensor';
import type { NamedGradients } from './gradient-registry';
import { isRecording, recording, save, type Step } from './tape';

/** Keeps tensors for the gradient function, which receives them as `saved`. */
export type GradSaveFunc = (tensors: Tensor[]) => void;

export interface CustomGradientResult<T extends Tensor> {
  value: T;
  /** One gradient for each input. */
  gradFunc: (dy: T, saved: Tensor[]) => Tensor | Tensor[];
}

/**
 * Gives a function a gradient of your own. `f` receives the inputs and then a `save` function.
 * @example
 * const halved = customGrad((x: Tensor) => ({ value: clone(x), gradFunc: (dy) => mul(dy, 0.5) }));
 * grad(halved)(tensor([1, 2])).print(); // [0.5, 0.5]
 */
export function customGrad<T extends Tensor>(
  f: (...args: (Tensor & GradSaveFunc)[]) => CustomGradientResult<T>,
): (...inputs: Tensor[]) => T {
  checkFunction('customGrad', f);
  return (...inputs) =>
    scoped(() => {
      if (!inputs.every((input) => input instanceof Tensor))
        throw new Error('customGrad: the inputs must be tensors');
      let saved: Tensor[] = [];
      const saveFunc: GradSaveFunc = (tensors) => {
        saved = tensors.map((tensor) => track(save(tensor)));
      };
      const result = hiddenFromInnermostTape(() =>
        f(...([...inputs, saveFunc] as (Tensor & GradSaveFunc)[])),
      );
      if (!(result?.value instanceof Tensor) || typeof result.gradFunc !== 'function') {
        throw new Error('customGrad: f must return {value, gradFunc}: a tensor and a function');
      }
      const output = view(result.value) as T;
      if (isRecording()) recordCustomStep(inputs, output, saved, result);
      return output;
    });
}

/** Outer tapes do see the forward pass: a higher derivative may lead back through what it saved. */
function hiddenFromInnermostTape<T>(body: () => T): T {
  const { tapes } = recording;
  recording.tapes = tapes.slice(0, -1);
  try {
    return body();
  } finally {
    recording.tapes = tapes;
  }
}

function recordCustomStep<T extends Tensor>(
  inputs: Tensor[],
  output: T,
  saved: Tensor[],
  { value, gradFunc }: CustomGradientResult<T>,
): void {
  const isOutput = ({ valueId }: Tensor): boolean => valueId === value.valueId && !inputs.includes(value);
  const step: Step = {
    name: 'customGrad',
    inputs: { inputs },
    outputs: output,
    saved: saved.map((tensor) => (isOutput(tensor) ? output : tensor)),
    backward(dy, tensors): NamedGradients {
      const gradients = [gradFunc(dy as T, tensors)].flat();
      if (gradients.length !== inputs.length) {
        throw new Error(
          `customGrad: gradFunc must give ${inputs.length} gradients, but gave ${gradients.length}`,
        );
      }
      return { inputs: () => gradients };
    },
  };
  for (const tape of recording.tapes) tape.record(step);
}
