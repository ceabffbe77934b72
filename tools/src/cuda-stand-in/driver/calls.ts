import { Fault, type Launch } from '../machine/kernel';
import type { Settings } from '../settings';
import type { Devices } from './devices';
import { graphCalls } from './graphs';
import type { Driver, Result } from './interfaces';
import { checkLimits, readParameters } from './launch';
import { loadModule } from './modules';
import { Refusal, refuse } from './results';
import { Stream } from './stream';

/** A library's functions as they are written here: they throw a `Refusal` instead of returning a result. */
export type Calls<Library> = {
  [Name in keyof Library]: Library[Name] extends (...args: infer Args) => Result
    ? (...args: Args) => void
    : never;
};

/** The driver's functions whose names start so. */
type Family<Prefix extends string> = Calls<Pick<Driver, Extract<keyof Driver, `${Prefix}${string}`>>>;

const DEVICE_NAME = 'Isotensor stand-in (no GPU)';
const JIT_ERROR_LOG_BUFFER = 5;
const JIT_ERROR_LOG_BUFFER_SIZE_BYTES = 6;

/** By their numbers in `CUdevice_attribute`. */
function attributesOf({ multiprocessors, computeCapability }: Settings): Record<number, number | undefined> {
  return {
    16: multiprocessors,
    // The memory's clock in kHz, and its width in bits.
    36: 1_000_000,
    37: 64,
    39: 2048,
    75: Math.floor(computeCapability / 10),
    76: computeCapability % 10,
  };
}

function writeText(buffer: Uint8Array, text: string): void {
  buffer.fill(0).set(new TextEncoder().encode(text).subarray(0, buffer.length - 1));
}

function checkSize(bytes: number): number {
  return Number.isInteger(bytes) && bytes > 0
    ? bytes
    : refuse('INVALID_VALUE', `cannot allocate ${bytes} bytes`);
}

function deviceCalls(
  devices: Devices,
  settings: Settings,
): Family<'cuInit' | 'cuDriver' | 'cuDevice' | 'cuCtx'> {
  return {
    cuInit: (flags) => (flags ? refuse('INVALID_VALUE', 'the flags must be 0') : devices.initialise()),
    cuDriverGetVersion: (version) => version.set([settings.driverVersion]),
    cuDeviceGetCount: (count) => count.set([devices.count]),
    cuDeviceGet: (device, ordinal) => device.set([devices.check(ordinal)]),
    cuDeviceGetName(name, length, device) {
      devices.check(device);
      writeText(name.subarray(0, length), DEVICE_NAME);
    },
    cuDeviceGetAttribute(value, attribute, device) {
      devices.check(device);
      value[0] =
        attributesOf(settings)[attribute] ?? refuse('INVALID_VALUE', `unknown attribute ${attribute}`);
    },
    cuDevicePrimaryCtxRetain: (context, device) => context.set([BigInt(devices.retain(device))]),
    cuDevicePrimaryCtxRelease: (device) => devices.release(device),
    cuCtxSetCurrent: (context) => devices.makeCurrent(context),
  };
}

function memoryCalls(devices: Devices): Family<'cuMem'> {
  const copy = (device: number, host: number, bytes: number, stream: number, toDevice: boolean): void => {
    const { context } = devices;
    try {
      const ends = [context.machine.heap.bytes(device, bytes), context.host.bytes(host, bytes)];
      const [to, from] = toDevice ? ends : ends.reverse();
      context.enqueue(stream, () => to.set(from));
    } catch (thrown) {
      if (thrown instanceof Fault) refuse('INVALID_VALUE', thrown.message);
      throw thrown;
    }
  };
  return {
    cuMemGetInfo(free, total) {
      const { capacity, used } = devices.context.machine.heap;
      free[0] = BigInt(capacity - used);
      total[0] = BigInt(capacity);
    },
    cuMemAlloc(address, bytes) {
      address[0] = BigInt(devices.context.machine.heap.allocate(checkSize(bytes)) ?? refuse('OUT_OF_MEMORY'));
    },
    cuMemFree(address) {
      devices.context.waitForAll();
      if (!devices.context.machine.heap.free(address))
        refuse('INVALID_VALUE', `0x${address.toString(16)} is not the start of a live allocation`);
    },
    cuMemHostAlloc: (address, bytes) =>
      address.set([BigInt(devices.context.host.allocate(checkSize(bytes)))]),
    cuMemFreeHost(address) {
      devices.context.waitForAll();
      devices.context.host.free(address);
    },
    cuMemcpyHtoDAsync: (device, host, bytes, stream) => copy(device, host, bytes, stream, true),
    cuMemcpyDtoHAsync: (host, device, bytes, stream) => copy(device, host, bytes, stream, false),
  };
}

function streamCalls(
  devices: Devices,
  settings: Settings,
): Omit<Family<'cuStream' | 'cuEvent'>, `${string}Capture`> {
  return {
    cuStreamCreate: (stream) => stream.set([devices.context.streams.add(new Stream())]),
    cuStreamDestroy: (stream) => devices.context.streams.remove(stream).runUntil(),
    cuStreamSynchronize: (stream) => devices.context.wait(devices.context.stream(stream)),
    cuEventCreate: (event) => event.set([devices.context.events.add({ mark: 0, polls: 0 })]),
    cuEventDestroy: (event) => devices.context.events.remove(event),
    cuEventRecord(event, handle) {
      const stream = devices.context.stream(handle);
      Object.assign(devices.context.events.find(event), { stream, mark: stream.queued, polls: 0 });
    },
    cuEventQuery(handle) {
      const event = devices.context.events.find(handle);
      if (event.stream && event.stream.done < event.mark && event.polls++ < settings.polls)
        refuse('NOT_READY');
      devices.context.wait(event.stream, event.mark);
    },
    cuEventSynchronize(handle) {
      const { stream, mark } = devices.context.events.find(handle);
      devices.context.wait(stream, mark);
    },
  };
}

function kernelCalls(
  devices: Devices,
  settings: Settings,
  beforeKernel: () => void,
): Family<'cuModule' | 'cuLaunch'> {
  return {
    cuModuleLoadDataEx(module, ptx, count, options, values) {
      const { host, kernels, modules } = devices.context;
      const option = (wanted: number): number =>
        Number(values[options.subarray(0, count).indexOf(wanted)] ?? 0);
      const logAddress = option(JIT_ERROR_LOG_BUFFER);
      const log = logAddress ? host.bytes(logAddress, option(JIT_ERROR_LOG_BUFFER_SIZE_BYTES)) : undefined;
      try {
        const loaded = loadModule(ptx, settings);
        module[0] = modules.add(new Map(loaded.map((kernel) => [kernel.name, Number(kernels.add(kernel))])));
      } catch (thrown) {
        if (log && thrown instanceof Refusal) writeText(log, thrown.message);
        throw thrown;
      }
    },
    cuModuleUnload(module) {
      const { context } = devices;
      context.waitForAll();
      for (const kernel of context.modules.remove(module).values()) context.kernels.delete(kernel);
    },
    cuModuleGetFunction(kernel, module, name) {
      kernel[0] = BigInt(
        devices.context.modules.find(module).get(name) ?? refuse('NOT_FOUND', `no kernel ${name}`),
      );
    },
    cuLaunchKernel(
      handle,
      gridX,
      gridY,
      gridZ,
      blockX,
      blockY,
      blockZ,
      dynamicSharedBytes,
      stream,
      pointers,
      extra,
    ) {
      const { context } = devices;
      if (extra) refuse('INVALID_VALUE', 'extra must be 0');
      const kernel = context.kernels.find(handle);
      const launch: Launch = {
        kernel,
        grid: [gridX, gridY, gridZ],
        block: [blockX, blockY, blockZ],
        dynamicSharedBytes,
        parameters: readParameters(kernel, context.host, pointers),
      };
      checkLimits(launch);
      context.enqueue(stream, () => {
        beforeKernel();
        context.machine.run(launch);
      });
    },
  };
}

export function driverCalls(devices: Devices, settings: Settings, beforeKernel: () => void): Family<'cu'> {
  return {
    ...deviceCalls(devices, settings),
    ...memoryCalls(devices),
    ...streamCalls(devices, settings),
    ...kernelCalls(devices, settings, beforeKernel),
    ...graphCalls(devices),
  };
}
