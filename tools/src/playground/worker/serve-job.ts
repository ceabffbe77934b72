import { configureCpu } from '@isotensor/backend-cpu';
import '@isotensor/backend-webgl';
import '@isotensor/backend-webgpu';
import * as tf from '@isotensor/core';
import { messageOf } from '../../command';
import type { BackendName, Device, JobName, Jobs, Outcome, Reply, Request } from '../jobs';

type Work<Name extends JobName> = (
  input: Jobs[Name]['input'],
  onProgress: (progress: Jobs[Name]['progress']) => void,
  signal: AbortSignal,
) => Promise<Jobs[Name]['result']>;

function describeCpu(): string {
  const threads = crossOriginIsolated ? configureCpu().threads : 1;
  const why = crossOriginIsolated ? '' : ', as this page is not cross-origin isolated';
  return `WebAssembly on ${threads === 1 ? 'one thread' : `${threads} threads`}${why}`;
}

async function start(backend: BackendName): Promise<Device> {
  if (!(await tf.setBackend(backend))) {
    // setBackend tells the reason only to the console. The factory throws it.
    await tf.findBackendFactory(backend)?.();
    throw new Error('It gave no reason.');
  }
  const { deviceName = 'The browser does not name it', isSoftware = false } = tf.backend();
  return { name: backend === 'cpu' ? describeCpu() : deviceName, isSoftware };
}

/** Makes this worker do `work` when the page asks for it. */
export function serveJob<Name extends JobName>(work: Work<Name>): void {
  const stop = new AbortController();
  const reply = (message: Reply<Name>): void => postMessage(message);

  async function perform(backend: BackendName, input: Jobs[Name]['input']): Promise<Outcome<Name>> {
    let device: Device | undefined;
    try {
      device = await start(backend);
      reply({ kind: 'started', device });
      const result = await work(input, (progress) => reply({ kind: 'progress', progress }), stop.signal);
      return { kind: 'result', result };
    } catch (thrown) {
      return { kind: device ? 'failed' : 'unavailable', reason: messageOf(thrown) };
    }
  }

  addEventListener('message', async ({ data }: MessageEvent<Request<Name>>) => {
    if (data === 'stop') stop.abort();
    else reply(await perform(data.backend, data.input));
  });
}
