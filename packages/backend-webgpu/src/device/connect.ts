import { fail } from '@isotensor/core/backend';
import type { Words } from '@isotensor/kernels/gpu';
import { bindGroupsOf } from './bind-groups';
import { CanvasReader } from './canvas-reader';
import { type Connection, RING } from './commands';
import { describeDevice, openDevice } from './open';
import { type Hooks, serve } from './server';
import { turnsOf } from './turns';

/** Serves a device in this thread. One that is the app's own is left alive at the end. */
export async function connectToDevice(device: GPUDevice, isOwn: boolean): Promise<Connection> {
  let failure: string | undefined;
  const reader = typeof OffscreenCanvas === 'function' ? new CanvasReader(device) : undefined;
  const hooks: Hooks = {
    onFailure: (reason) => (failure ??= reason),
    beforeSubmit: (encoder) => reader?.handOn(encoder),
  };
  const server = serve(device, RING, hooks, { bindGroupsOf, turnsOf });

  function readSync(buffer: number, words: Words): void {
    if (!reader) {
      fail(
        "dataSync cannot wait for the app's own GPUDevice where there is no OffscreenCanvas. " +
          'Await data(), or let the backend make its device.',
      );
    }
    if (failure === undefined && !reader.read(server, buffer, words))
      failure ??= 'it is out of memory, has been reset, or has refused a command';
  }

  function close(): void {
    failure ??= 'the backend was removed';
    server.close();
    reader?.dispose();
    if (isOwn) device.destroy();
  }

  if (!isOwn) await server.finish();
  if (failure !== undefined) {
    close();
    throw new Error(`The app's GPUDevice is lost (${failure}). Give configureWebGpu a new one.`);
  }
  return {
    ...server,
    info: describeDevice(device),
    direct: server,
    get failure() {
      return failure;
    },
    readSync,
    finishSync: () => (reader ? readSync(0, new Int32Array(0)) : server.force()),
    close,
  };
}

export async function connectToBrowser(powerPreference: GPUPowerPreference): Promise<Connection> {
  const gpu = globalThis.navigator?.gpu;
  if (!gpu) {
    throw new Error(
      'There is no navigator.gpu. WebGPU needs a recent browser, and a page from https or localhost. ' +
        'Import @isotensor/backend-webgl too, to fall back on it.',
    );
  }
  const device = await openDevice(gpu, powerPreference);
  if (device) return connectToDevice(device, true);
  throw new Error(
    "The browser offers no WebGPU adapter. Turn on its hardware acceleration, or update the GPU's driver.",
  );
}
