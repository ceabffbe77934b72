import { activeBackend } from '../engine/backend-registry';
import { checkFunction } from '../engine/errors';
import { observe, type Observer } from '../engine/hooks';
import { isThenable } from '../engine/memory';
import { usage } from '../tensor/storage';
import type { Tensor } from '../tensor/tensor';

/** One run of a kernel. The snapshots are taken when it has ended. */
export interface KernelInfo {
  name: string;
  kernelTimeMs: number;
  bytesAdded: number;
  tensorsAdded: number;
  totalBytesSnapshot: number;
  totalTensorsSnapshot: number;
  /** `null` for an optional input that was left out. */
  inputShapes: (number[] | null)[];
  outputShapes: number[][];
  extraInfo: string;
}

export interface ProfileInfo<T = unknown> {
  /** How far `memory().numBytes` grew. */
  newBytes: number;
  newTensors: number;
  /** The highest `memory().numBytes`, inside kernels too. */
  peakBytes: number;
  kernels: KernelInfo[];
  /** Each name once. */
  kernelNames: string[];
  result: T;
}

export interface TimingInfo {
  /** The time spent in kernels. */
  kernelMs: number;
  wallMs: number;
}

async function watch<T>(
  caller: string,
  f: () => T,
  observer: Observer,
): Promise<{ result: Awaited<T>; end: typeof usage; wallMs: number }> {
  checkFunction(caller, f);
  const stop = observe(observer);
  const began = performance.now();
  try {
    const returned = f();
    // Awaiting what is no promise would let other tasks into the figures.
    const result = isThenable(returned) ? await returned : (returned as Awaited<T>);
    return { result, end: { ...usage }, wallMs: performance.now() - began };
  } finally {
    stop();
  }
}

/**
 * Runs a function, and tells the time and the memory that each kernel took. While an async function waits,
 * the kernels of other tasks are counted too.
 * @example
 * const { kernels, peakBytes } = await profile(() => add(mul([1, 2], 3), 1));
 * console.log(peakBytes, kernels[0].name, kernels[0].kernelTimeMs); // … Multiply …
 */
export async function profile<T>(f: () => T): Promise<ProfileInfo<Awaited<T>>> {
  const start = { ...usage };
  const kernels: KernelInfo[] = [];
  let peakBytes = start.numBytes;
  const { result, end } = await watch('profile', f, {
    created() {
      peakBytes = Math.max(peakBytes, usage.numBytes);
    },
    kernel(name, inputs, run) {
      const { numBytes, numTensors } = usage;
      // A GPU runs behind the host, so it is waited for on both sides of the kernel.
      const backend = activeBackend();
      backend.finishSync?.();
      const began = performance.now();
      const outputs = run();
      backend.finishSync?.();
      kernels.push({
        name,
        kernelTimeMs: performance.now() - began,
        bytesAdded: usage.numBytes - numBytes,
        tensorsAdded: usage.numTensors - numTensors,
        totalBytesSnapshot: usage.numBytes,
        totalTensorsSnapshot: usage.numTensors,
        inputShapes: Object.values(inputs).flatMap<number[] | null>((input) =>
          input ? shapesOf(input) : [null],
        ),
        outputShapes: shapesOf(outputs),
        extraInfo: '',
      });
      return outputs;
    },
  });
  return {
    newBytes: end.numBytes - start.numBytes,
    newTensors: end.numTensors - start.numTensors,
    peakBytes,
    kernels,
    kernelNames: [...new Set(kernels.map(({ name }) => name))],
    result,
  };
}

function shapesOf(tensors: Tensor | Tensor[]): number[][] {
  return [tensors].flat().map(({ shape }) => shape.slice());
}

/**
 * Runs a function, and tells how long it took in all, and how long its kernels took.
 * @example const { kernelMs, wallMs } = await time(() => add([1, 2], 3));
 */
export async function time(f: () => unknown): Promise<TimingInfo> {
  let kernelMs = 0;
  const { wallMs } = await watch('time', f, {
    kernel(_name, _inputs, run) {
      const began = performance.now();
      const outputs = run();
      kernelMs += performance.now() - began;
      return outputs;
    },
  });
  return { kernelMs, wallMs };
}
