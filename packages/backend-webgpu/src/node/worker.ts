import type { describeDevice, openDevice } from '../device/open';
import type { serve, ServerParts } from '../device/server';
import type { Answer, Call, Question, Reply, WorkerSetup } from './protocol';

export interface WorkerParts extends ServerParts {
  loadDawn(): Promise<{ create(options: string[]): GPU }>;
  readonly openDevice: typeof openDevice;
  readonly describeDevice: typeof describeDevice;
  readonly serve: typeof serve;
}

/** The whole life of the worker that holds the device. It is sent as text, and may use nothing from outside. */
export async function work(setup: WorkerSetup, parts: WorkerParts): Promise<void> {
  const { port, signals, signal } = setup;
  let failure = 'its worker stopped';

  function reply(message: Reply, transfer: ArrayBuffer[] = []): void {
    port.postMessage(message, transfer);
    Atomics.add(signals, signal.replied, 1);
    Atomics.notify(signals, signal.replied);
  }

  // The other thread may be blocked, and so deaf to this one's `error` and `exit` events. After an error this one
  // lives on until it is told to close, since Dawn aborts the process if it is stopped at work.
  process.on('uncaughtException', (error) => reply({ failure: `its worker failed: ${error.message}` }));
  process.on('exit', () => {
    Atomics.store(signals, signal.hasEnded, 1);
    reply({ failure });
  });

  let device: GPUDevice | undefined;
  try {
    const gpu = (await parts.loadDawn()).create(setup.dawnOptions);
    // Dawn crashes if this is collected while it has a device.
    Object.assign(globalThis, { gpu });
    device = await parts.openDevice(gpu, setup.powerPreference);
    failure =
      'Dawn found no adapter. Install the driver of your GPU; on Linux that is its Vulkan driver, with ' +
      'libvulkan1. With no GPU, point VK_ICD_FILENAMES at the vk_swiftshader_icd.json that Chromium ships.';
  } catch (error) {
    failure = `the webgpu package did not start here: ${(error as Error).message}`;
  }
  if (!device) return;
  failure = 'its worker stopped';
  const server = parts.serve(
    device,
    setup.ring,
    { onFailure: (reason) => reply({ failure: reason }) },
    parts,
  );

  // While it owes an answer, Dawn polls at every turn of the event loop. Naps between turns spare a core.
  let isNapping = false;
  let lastCall = 0;
  let calls = 0;
  function nap(): void {
    Atomics.add(signals, signal.pulse, 1);
    isNapping = server.isWaiting();
    if (!isNapping) return;
    const waited = performance.now() - lastCall;
    if (waited > 0.05) Atomics.wait(signals, signal.sent, calls, Math.min(waited / 16, 1));
    setImmediate(nap);
  }

  async function answer(question: Question): Promise<Answer> {
    if (question[0] === 'tryCreate') return server.tryCreate(question[1], question[2]);
    if (question[0] === 'finish') return void (await server.finish());
    const words = new Int32Array(question[2]);
    await server.read(question[1], words);
    return words;
  }

  port.on('message', (message: Call[]) => {
    calls++;
    lastCall = performance.now();
    Atomics.add(signals, signal.pulse, 1);
    if (!isNapping) setImmediate(nap);
    isNapping = true;
    for (const call of message) {
      if (call[0] === 'ask') {
        void answer(call[2]).then((found) =>
          reply(
            { ticket: call[1], answer: found },
            ArrayBuffer.isView(found) ? [found.buffer as ArrayBuffer] : [],
          ),
        );
      } else if (call[0] === 'close') {
        server.close();
        server.device.destroy();
        port.unref();
      } else Reflect.apply(server[call[0]], server, call.slice(1));
    }
  });
  reply({ ticket: 0, answer: parts.describeDevice(device) });
}
