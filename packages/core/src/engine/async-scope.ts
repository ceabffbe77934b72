// A scope that lasts over `await`. It is open only while its own function runs, so what other tasks make in
// between is never taken for its own.
import { nextTensorId, type Tensor } from '../tensor/tensor';
import { Variable } from '../tensor/variable';
import { checkFunction } from './errors';
import { openScope, suspendScope, tensorsIn } from './scope';

export interface AsyncScope {
  /**
   * Waits without leaving the scope: write `await scope.wait(promise)` for `await promise`. The new tensors
   * that the promise delivers join the scope. After a bare `await`, tensors are in no scope, and stay alive.
   */
  wait<T>(promise: T): Promise<Awaited<T>>;
}

/** One promise can deliver a tensor to several scopes. The last of them to end disposes it. */
const holders = new WeakMap<Tensor, Set<Holdings>>();

/** The tensors of one async scope. */
class Holdings {
  private readonly firstId = nextTensorId();
  private readonly tensors = new Set<Tensor>();
  private sweepAt = 0;
  private mark = 0;
  private ended = false;

  readonly enter = (): void => {
    this.mark = openScope();
  };

  readonly leave = (): void => {
    for (const tensor of suspendScope(this.mark)) this.hold(tensor);
    if (this.tensors.size <= this.sweepAt) return;
    // A loop that disposes its own tensors can run for ever.
    for (const tensor of this.tensors) if (tensor.isDisposed || tensor.kept) this.tensors.delete(tensor);
    this.sweepAt = 2 * this.tensors.size;
  };

  /**
   * The reactions to one promise run as consecutive microtasks, in the order in which they were added. So
   * `enter`, added before the caller's `await`, and `leave`, added after it, enclose just that continuation.
   */
  wait<T>(promise: T): Promise<Awaited<T>> {
    let isOpen = false;
    const enter = (): void => {
      isOpen = !this.ended;
      if (isOpen) this.enter();
    };
    const leave = (): void => {
      if (isOpen) this.leave();
    };
    const gate: Promise<Awaited<T>> = Promise.resolve(promise)
      .finally(() => void gate.then(leave, leave))
      .then((value) => this.receive(value));
    gate.then(enter, enter);
    return gate;
  }

  /** Disposes what no other scope holds. The tensors in `result` belong to the caller from now on. */
  end(result: unknown): void {
    this.ended = true;
    const returned = tensorsIn(result);
    for (const tensor of this.tensors) {
      const scopes = holders.get(tensor);
      if (!scopes?.delete(this)) continue;
      if (returned.has(tensor)) holders.delete(tensor);
      else if (scopes.size === 0 && !tensor.kept) tensor.dispose();
    }
    this.tensors.clear();
  }

  private receive<T>(value: T): T {
    if (this.ended) return value;
    for (const tensor of tensorsIn(value)) {
      // What is older than this scope has an owner already.
      const isNew = tensor.id >= this.firstId && !(tensor instanceof Variable);
      if (isNew || holders.get(tensor)?.size) this.hold(tensor);
    }
    return value;
  }

  private hold(tensor: Tensor): void {
    if (tensor.isDisposed || tensor.kept) return;
    this.tensors.add(tensor);
    holders.set(tensor, (holders.get(tensor) ?? new Set<Holdings>()).add(this));
  }
}

/**
 * `tidy` for an async function. Each `await` in it goes through `scope.wait`. Calls may overlap and nest.
 * @example
 * const doubled = await tidyAsync(async (scope) => {
 *   const x = add([1, 2], 1);
 *   const [first] = await scope.wait(x.data());
 *   return mul(x, first);
 * }); // only doubled is left
 */
export async function tidyAsync<T>(body: (scope: AsyncScope) => T | PromiseLike<T>): Promise<T> {
  checkFunction('tidyAsync', body);
  const holdings = new Holdings();
  let result: T | undefined;
  try {
    return (result = await begin(holdings, body));
  } finally {
    holdings.end(result);
  }
}

function begin<T>(holdings: Holdings, body: (scope: AsyncScope) => T): T {
  holdings.enter();
  try {
    return body({ wait: (promise) => holdings.wait(promise) });
  } finally {
    holdings.leave();
  }
}
