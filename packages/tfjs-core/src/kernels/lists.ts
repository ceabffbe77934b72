// A kernel of TensorFlow.js that takes a list has the bare array as its inputs. Core names that list `xs`.
import type { NamedTensors, Tensor } from '@isotensor/core';

const TAKE_A_LIST = new Set(['AddN', 'Concat', 'Einsum', 'Pack']);

export function takesList(kernelName: string): boolean {
  return TAKE_A_LIST.has(kernelName);
}

export function namedInputs(kernelName: string, inputs: object): NamedTensors {
  return Array.isArray(inputs) && takesList(kernelName)
    ? { xs: inputs as Tensor[] }
    : (inputs as NamedTensors);
}
