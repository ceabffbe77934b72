import type { NamedAttrs } from '../engine/kernel-registry';
import type { Tensor } from '../tensor/tensor';

/** For each input, a function that gives its gradient, or `undefined` where none flows. Only needed ones run. */
export type NamedGradients = Record<string, () => Tensor | Tensor[] | undefined>;

/** `dy` is a list where the kernel returns one. */
export type GradFunc<Dy = Tensor | Tensor[], A = NamedAttrs> = (
  dy: Dy,
  saved: Tensor[],
  attrs: A,
) => NamedGradients;

export interface GradConfig<Dy = Tensor | Tensor[], A = NamedAttrs> {
  kernelName: string;
  gradFunc: GradFunc<Dy, A>;
  /** The inputs that open `saved`, unless the call of `runKernel` gave its own. A list is spread. */
  inputsToSave?: string[];
  /** Stands for an `inputsToSave` that names every input, in the order of the call. */
  saveAllInputs?: boolean;
  /** For each output, whether it follows them. `true` stands for all. */
  outputsToSave?: boolean[] | true;
}

const gradients = new Map<string, GradConfig>();

/** Says how to differentiate a kernel, on every backend. */
export function registerGradient<Dy = Tensor, A = NamedAttrs>(config: GradConfig<Dy, A>): void {
  const { kernelName, gradFunc } = config;
  if (typeof kernelName !== 'string' || typeof gradFunc !== 'function') {
    throw new Error('registerGradient: expected a kernelName and a gradFunc');
  }
  if (gradients.has(kernelName)) console.warn(`Overriding the gradient for '${kernelName}'`);
  gradients.set(kernelName, config as unknown as GradConfig);
}

/** Takes away the gradient of a kernel. */
export function unregisterGradient(kernelName: string): void {
  if (!gradients.delete(kernelName)) throw new Error(`The gradient for '${kernelName}' is not registered.`);
}

/** The gradient that is registered for a kernel, if there is one. */
export function getGradient(kernelName: string): GradConfig | undefined {
  return gradients.get(kernelName);
}
