// Ways to put a fault into one kernel of the CPU backend.
import * as tf from '@isotensor/core';
import { decomposed, getOpDefinition } from '@isotensor/core/backend';

const SOUND = 'SoundKernel';

export interface Fault {
  name: string;
  /** The public op whose cases must catch it. */
  op: string;
  kernel: string;
  /** Stands in for the kernel. `run` is the sound one, with some inputs or attributes replaced. */
  broken: (call) => tf.Tensor | tf.Tensor[];
}

/** Swaps the kernel for the broken one, and gives the function that swaps it back. */
export function install({ kernel, broken }: Fault) {
  const original = tf.getKernel(kernel, 'cpu');
  const sound = original?.kernelFunc ?? decomposed(getOpDefinition(kernel));
  if (!sound) throw new Error(`The CPU backend has no kernel ${kernel}.`);
  if (original) tf.unregisterKernel(kernel, 'cpu');
  tf.registerKernel({ kernelName: SOUND, backendName: 'cpu', kernelFunc: sound });
  tf.registerKernel({
    kernelName: kernel,
    backendName: 'cpu',
    kernelFunc: ({ inputs, attrs }) => {
      const run = (changes = {}) => {
        const changed = (record) => ({
          ...record,
          ...Object.fromEntries(Object.entries(changes).filter(([name]) => name in record)),
        });
        return tf.engine().runKernel(SOUND, changed(inputs), changed(attrs));
      };
      return broken({ ...inputs, ...attrs, run });
    },
  });
  return () => {
    tf.unregisterKernel(SOUND, 'cpu');
    tf.unregisterKernel(kernel, 'cpu');
    if (original) tf.registerKernel(original);
  };
}

/** The tensor's own memory, which a sound kernel writes only in its output. */
export const memoryOf = (tensor) => tf.backend().peek(tensor.dataId);

/** A copy with `f` applied to each element. */
export const mapped = (x, f) => tf.tensor(x.dataSync().map(f), x.shape, x.dtype);

/** A kernel whose result is edited in place. */
export function editing(edit) {
  return (call) => {
    const y = mapped(call.run(), (value) => value);
    if (y.size > 0) edit(memoryOf(y), { ...call, y });
    return y;
  };
}

/** A unary kernel whose float results are `f(right result, input)`. */
export function bending(f) {
  return editing((out, { x }) => {
    if (x.dtype === 'float32') x.dataSync().forEach((value, i) => (out[i] = f(out[i], value)));
  });
}

/** A kernel that gets other inputs or attributes, if `change` gives any. */
export const misreading = (change) => (call) => call.run(change(call) || {});

/** A kernel whose last element is a copy of its first, where `applies` holds. */
export const wrongTail = (applies) =>
  editing((out, call) => {
    if (applies(call)) out[out.length - 1] = out[0];
  });
