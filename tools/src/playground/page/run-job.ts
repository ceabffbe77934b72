import type { BackendName, Device, JobName, Jobs, Outcome, Reply, Request } from '../jobs';

export interface Listener<Name extends JobName> {
  onStart(device: Device): void;
  onProgress(progress: Jobs[Name]['progress']): void;
}

export interface Job<Name extends JobName> {
  /** `undefined` if it was cancelled. */
  readonly outcome: Promise<Outcome<Name> | undefined>;
  /** Asks it to end with what it has. */
  stop(): void;
  /** Ends it at once. */
  cancel(): void;
}

/**
 * Each job has a worker of its own. So the page stays responsive, a first run really is one, a backend that
 * crashes takes no other with it, and a job's memory goes when it ends.
 */
export function runJob<Name extends JobName>(
  name: Name,
  backend: BackendName,
  input: Jobs[Name]['input'],
  listener: Listener<Name>,
): Job<Name> {
  const worker = new Worker(new URL(`${name}.js`, import.meta.url), { type: 'module' });
  const ask = (request: Request<Name>): void => worker.postMessage(request);
  let end: (outcome?: Outcome<Name>) => void;
  const outcome = new Promise<Outcome<Name> | undefined>((resolve) => {
    end = (ending) => {
      worker.onmessage = null;
      worker.terminate();
      resolve(ending);
    };
  });
  worker.onerror = ({ message }) =>
    end({ kind: 'failed', reason: message ?? `${name}.js did not load. Is the server still running?` });
  worker.onmessage = ({ data }: MessageEvent<Reply<Name>>) => {
    if (data.kind === 'started') listener.onStart(data.device);
    else if (data.kind === 'progress') listener.onProgress(data.progress);
    else end(data);
  };
  ask({ backend, input });
  return { outcome, stop: () => ask('stop'), cancel: () => end() };
}
