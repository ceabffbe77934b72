export interface Compiling {
  readonly descriptor: GPUComputePipelineDescriptor;
  pipeline?: GPUComputePipeline;
}

export interface Turns {
  /** What waits, in order, behind a shader that is still being compiled. */
  readonly backlog: { needs: Compiling[]; task(): void }[];
  /** Those who await their turn, or its answer. */
  readonly waiters: ReadonlySet<unknown>;
  isStopped: boolean;
  /** Settles when the device has judged all that was watched so far. */
  verdicts: Promise<unknown>;
  stop(): void;
  fail(reason: unknown): void;
  /** No error of `work` passes unseen, and none of the app's, on a device that it shares, is taken for ours. */
  watched(work: () => void): void;
  /** Runs what no longer has to wait. */
  drain(): void;
  inTurn(task: () => void, needs?: Compiling[]): void;
  /** Resolves when `task` has had its turn and is done, or when nothing more will run. */
  awaited(task: () => Promise<unknown>): Promise<void>;
}

/** Keeps commands in order, and stops at the first error. Like `serve`, it may use nothing from outside of itself. */
export function turnsOf(device: GPUDevice, onFailure: (reason: string) => void): Turns {
  const backlog: Turns['backlog'] = [];
  const waiters = new Set<() => void>();
  const turns: Turns = {
    backlog,
    waiters,
    isStopped: false,
    verdicts: Promise.resolve(),
    stop,
    fail,
    watched,
    drain,
    inTurn,
    awaited,
  };

  function stop(): void {
    turns.isStopped = true;
    backlog.length = 0;
    for (const wake of waiters) wake();
  }

  function fail(reason: unknown): void {
    if (!turns.isStopped) onFailure((reason as Error).message ?? String(reason));
    stop();
  }

  function watched(work: () => void): void {
    if (turns.isStopped) return;
    const filters = ['out-of-memory', 'internal', 'validation'] as const;
    for (const filter of filters) device.pushErrorScope(filter);
    try {
      work();
    } catch (error) {
      fail(error);
    }
    const found = filters.map(() => device.popErrorScope());
    turns.verdicts = Promise.all([turns.verdicts, ...found] as Promise<GPUError | null>[]).then(
      ([, invalid, internal, memory]) => {
        if (memory) fail(`out of memory: dispose of tensors sooner, or use smaller ones. ${memory.message}`);
        else if (internal ?? invalid) fail(internal ?? invalid);
      },
      fail,
    );
  }

  function drain(): void {
    while (backlog[0]?.needs.every(({ pipeline }) => pipeline)) backlog.shift()?.task();
  }

  function inTurn(task: () => void, needs: Compiling[] = []): void {
    if (turns.isStopped) return;
    backlog.push({ needs, task });
    if (backlog.length === 1) drain();
  }

  function awaited(task: () => Promise<unknown>): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        waiters.delete(wake);
        resolve();
      };
      if (turns.isStopped) return resolve();
      waiters.add(wake);
      inTurn(() => task().then(wake, (error) => turns.verdicts.then(() => fail(error))));
    });
  }

  device.lost.then(({ message }) => fail(message || 'it was destroyed'));
  return turns;
}
