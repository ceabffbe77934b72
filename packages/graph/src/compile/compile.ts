import { engine, type Tensor, type TensorSpec, tidy } from '@isotensor/core';
import { activeBackend, sameShape } from '@isotensor/core/backend';
import { activeTracer } from '@isotensor/core/internal';
import { ConstantPool } from './constant-pool';
import { identityOf, isConstantTensor, keyOf } from './keys';
import { TracedFunction } from './traced-function';

const MAX_TRACES = 32;

/** A function that `compile` gave. */
export type Compiled<F> = F & {
  /** Frees the traces, with the tensors that they hold. A later call traces again. */
  dispose(): void;
};

/**
 * A faster function with the same arguments and results. `fn` runs once for each signature, with tensors that
 * have shapes but no values, and its ops are then fused and replayed. The signature is the backend, the shapes
 * and dtypes of the tensors among the arguments, and the values of all the rest.
 *
 * Variables, optimizers and random numbers work as they do outside. Anything else that `fn` reads or changes,
 * it does only when it is traced. As in a `tidy`, only the results are left to dispose.
 * @example
 * const fast = compile((x: Tensor, y: Tensor) => tanh(x.mul(y).add(1)));
 * fast(tensor([0, 1]), tensor([3, -1])).print(); // [0.7616, 0]
 * fast.dispose();
 */
export function compile<F extends (...args: never[]) => unknown>(fn: F): Compiled<F> {
  if (typeof fn !== 'function') throw new Error(`compile: expected a function, but found ${typeof fn}`);
  const pool = new ConstantPool();
  /** The least recently used comes first. */
  const traces = new Map<string, TracedFunction>();
  /** The last call, if all its arguments were tensors. The next is usually like it, and then needs no key. */
  let last: { trace: TracedFunction; self: unknown; specs: readonly TensorSpec[] } | undefined;

  function forget(key: string): void {
    last = undefined;
    traces.get(key)?.dispose();
    traces.delete(key);
  }

  function compiled(this: unknown, ...args: never[]): unknown {
    // A tape and an outer trace need the ops themselves, with their own gradients.
    if (engine().isTapeOn() || activeTracer()) return tidy(() => fn.apply(this, args));
    if (last && last.self === this && areLike(args, last.specs) && last.trace.isCurrent)
      return last.trace.run(args);
    const tensors: Tensor[] = [];
    const signature = keyOf(args, (tensor) => {
      tensor.throwIfDisposed();
      if (tensor.dtype === 'string') return `string[${tensor.shape}]${keyOf(tensor.dataSync())}`;
      tensors.push(tensor);
      return `${tensor.dtype}[${tensor.shape}]`;
    });
    const key = identityOf(activeBackend()) + (isObject(this) ? identityOf(this) : '') + signature;
    let trace = traces.get(key);
    if (trace?.isCurrent) traces.delete(key);
    else {
      trace = new TracedFunction((traced) => fn.apply(this, traced as never[]), args, pool);
      forget(key);
      if (traces.size >= MAX_TRACES) forget(traces.keys().next().value as string);
    }
    traces.set(key, trace);
    const isFlat = args.length === tensors.length && args.every((arg, i) => arg === tensors[i]);
    last = isFlat
      ? { trace, self: this, specs: tensors.map(({ shape, dtype }) => ({ shape: [...shape], dtype })) }
      : undefined;
    return trace.run(tensors);
  }

  const dispose = (): void => [...traces.keys()].forEach(forget);
  return Object.assign(compiled as F, { dispose });
}

function areLike(args: readonly unknown[], specs: readonly TensorSpec[]): boolean {
  const isLike = (arg: unknown, i: number): boolean =>
    isConstantTensor(arg) &&
    !arg.isDisposed &&
    arg.dtype === specs[i].dtype &&
    sameShape(arg.shape, specs[i].shape);
  return args.length === specs.length && args.every(isLike);
}

function isObject(value: unknown): value is object {
  return Object(value) === value;
}
