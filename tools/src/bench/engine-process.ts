import { fork, type ChildProcess } from 'node:child_process';
import { messageOf } from '../command';
import type { HostTensor } from './host-tensor';
import type { Contestant } from './race';
import type { Stopwatch } from './stopwatch';

/** The argument that makes the benchmark's script serve an engine to its parent. */
export const SERVE = '--serve-engine';
const PATIENCE_S = 120;
/** V8 now and then leaves a hot function in its baseline code for seconds, which makes any engine 2 to 4 times as slow. */
const OPTIMISED_WASM = '--no-liftoff';

type Method = keyof Stopwatch;
type Answer<M extends Method> = Awaited<ReturnType<Stopwatch[M]>>;
type Reply<T> = { value: T } | { error: string };

/** The child's side: answers the calls of an `EngineProcess`. */
export function serveEngine(stopwatch: Stopwatch): void {
  process.on('message', ({ method, args }: { method: Method; args: unknown[] }) => {
    Reflect.apply(stopwatch[method], stopwatch, args).then(
      (value: unknown) => process.send?.({ value }),
      (thrown: unknown) => process.send?.({ error: messageOf(thrown) }),
    );
  });
  process.on('disconnect', () => process.exit());
}

/** An engine in a process of its own. After any failure, the next workload gets a fresh process. */
export class EngineProcess implements Contestant {
  private child?: ChildProcess;

  constructor(
    readonly label: string,
    private readonly script: string,
    readonly engine: string,
    private readonly threads: number,
  ) {}

  /** Gives the number of threads that the engine really uses. */
  start(): Promise<number> {
    // What an engine prints goes to standard error, to keep the report clean.
    this.child = fork(this.script, [SERVE], {
      execArgv: [...process.execArgv, OPTIMISED_WASM],
      serialization: 'advanced',
      stdio: ['ignore', 2, 2, 'ipc'],
    });
    return this.call('start', this.engine, this.threads);
  }

  async prepare(workload: string): Promise<HostTensor | undefined> {
    if (!this.child) await this.start();
    return this.call('prepare', workload);
  }

  round(): Promise<number> {
    return this.call('round');
  }

  peakBytes(): Promise<number | undefined> {
    return this.call('peakBytes');
  }

  release(): Promise<void> {
    return this.call('release');
  }

  /** Lets the process end in good order, so that a profiler can write its file. */
  stop(): void {
    if (this.child?.connected) this.child.disconnect();
    this.child = undefined;
  }

  private async call<M extends Method>(method: M, ...args: Parameters<Stopwatch[M]>): Promise<Answer<M>> {
    const { child } = this;
    if (!child) throw new Error('its process is not running');
    let timer: NodeJS.Timeout | undefined;
    const reply = await new Promise<Reply<Answer<M>>>((resolve) => {
      timer = setTimeout(resolve, PATIENCE_S * 1000, { error: `no answer in ${PATIENCE_S} s` });
      child.once('message', resolve);
      child.once('exit', (code, signal) => resolve({ error: `its process ended with ${signal ?? code}` }));
      child.send(
        { method, args },
        (error) => error && resolve({ error: `its process is gone: ${error.message}` }),
      );
    });
    clearTimeout(timer);
    child.removeAllListeners('message').removeAllListeners('exit');
    if ('value' in reply) return reply.value;
    child.kill('SIGKILL');
    this.child = undefined;
    throw new Error(reply.error);
  }
}
