import { observe, type Observer } from '../engine/hooks';
import { tensorsIn } from '../engine/scope';
import { bytesFor } from '../tensor/storage';
import type { Tensor } from '../tensor/tensor';

/** A call of an op. */
export interface CallSite {
  op: string;
  /** The JavaScript stack, innermost call first. */
  stack: string;
}

export interface DebugInfo {
  /** Where the live tensors were made, since the debug mode began. The most bytes come first. */
  liveTensors: (CallSite & { count: number; bytes: number })[];
  /** The first op whose result held a NaN, and the place of that NaN in its `data()`. */
  firstNaN?: CallSite & { shape: number[]; index: number };
}

/** Enough to get past the engine's own frames, where a tensor comes from a gradient or a graph. */
const STACK_FRAMES = 30;

/** What V8 and JavaScriptCore add to Error. */
interface StackControls {
  stackTraceLimit?: number;
  captureStackTrace?(target: object, below?: unknown): void;
}

function stackBelow(entry: unknown): string {
  const controls = Error as StackControls;
  const { stackTraceLimit } = controls;
  controls.stackTraceLimit = STACK_FRAMES;
  const error = new Error();
  controls.captureStackTrace?.(error, entry);
  controls.stackTraceLimit = stackTraceLimit;
  return error.stack?.replace(/^Error.*\n?/, '') ?? '';
}

function indexOfNaN(tensor: Tensor): number {
  if (tensor.dtype !== 'float32' && tensor.dtype !== 'complex64') return -1;
  try {
    return tensor.dataSync().findIndex(Number.isNaN);
  } catch {
    // Watching must not break a program whose backend cannot be read.
    return -1;
  }
}

class Debugger implements Observer {
  readonly stop = observe(this);
  readonly sites = new Map<Tensor, CallSite>();
  firstNaN: DebugInfo['firstNaN'];
  private current: CallSite | undefined;

  created(tensor: Tensor): void {
    this.sites.set(tensor, this.current ?? { op: 'no op', stack: stackBelow(this.created) });
  }

  disposed(tensor: Tensor): void {
    this.sites.delete(tensor);
  }

  kernel<T>(name: string, _inputs: unknown, run: () => T): T {
    return this.op(name, run, this.kernel);
  }

  /** Only the outermost op counts. Inside it, a NaN may be made and then masked on purpose. */
  op<T>(name: string, run: () => T, entry: unknown): T {
    if (this.current) return run();
    const site = (this.current = { op: name, stack: stackBelow(entry) });
    try {
      const result = run();
      for (const tensor of tensorsIn(result)) if (!this.firstNaN) this.lookForNaN(tensor, site);
      return result;
    } finally {
      this.current = undefined;
    }
  }

  private lookForNaN(tensor: Tensor, site: CallSite): void {
    const index = indexOfNaN(tensor);
    if (index < 0) return;
    this.firstNaN = { ...site, shape: tensor.shape.slice(), index };
    console.warn(`${site.op} gave the first NaN, at ${index} in shape [${tensor.shape}]\n${site.stack}`);
  }
}

let session: Debugger | undefined;

/**
 * From now on, notes where each tensor is made, and warns of the first op that gives a NaN. Ops become
 * much slower, and give the same results. See `debugInfo`.
 * @example
 * enableDebugMode();
 * add([1, 2], 3);
 * console.log(debugInfo().liveTensors[0].op); // add
 * disableDebugMode();
 */
export function enableDebugMode(): void {
  session ??= new Debugger();
}

/**
 * Ends the debug mode, and forgets what it noted.
 * @example disableDebugMode();
 */
export function disableDebugMode(): void {
  session?.stop();
  session = undefined;
}

/**
 * What the debug mode has noted. Tensors that share their values each count the bytes.
 * @example
 * enableDebugMode();
 * ones([2]);
 * for (const { count, op, stack } of debugInfo().liveTensors) console.log(count, op, stack); // 1 ones at …
 * disableDebugMode();
 */
export function debugInfo(): DebugInfo {
  if (!session) throw new Error('debugInfo: call enableDebugMode() before the code that is to be watched');
  const groups = new Map<string, DebugInfo['liveTensors'][number]>();
  for (const [{ dtype, size }, site] of session.sites) {
    const key = site.op + site.stack;
    const group = groups.get(key) ?? { ...site, count: 0, bytes: 0 };
    group.count++;
    // The planes of a complex tensor are tensors, and are counted as such.
    if (dtype !== 'complex64') group.bytes += bytesFor(dtype, size);
    groups.set(key, group);
  }
  return { liveTensors: [...groups.values()].sort((a, b) => b.bytes - a.bytes), firstNaN: session.firstNaN };
}
