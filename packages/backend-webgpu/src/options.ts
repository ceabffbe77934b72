import { connectToBrowser } from './device/connect';

export interface WebGpuOptions {
  /** The app's own GPUDevice, so that tensors and the app can share buffers. The backend never destroys it. */
  device?: object;
  /** Which adapter to ask for, where there are two. `'high-performance'` unless given. */
  powerPreference?: 'high-performance' | 'low-power';
}

/** @internal Its type would make users of Node load the DOM library. */
export const settings = {
  options: {} as WebGpuOptions,
  /** Makes a device, where the app gives none. */
  connect: connectToBrowser,
  /** The backend that is starting or was last started. */
  running: undefined as { readonly isLost: boolean } | undefined,
};

/**
 * Sets options of the WebGPU backend, before it starts or after it has lost its device.
 * @example configureWebGpu({ powerPreference: 'low-power' });
 */
export function configureWebGpu(options: WebGpuOptions): void {
  const { device, powerPreference } = options;
  if (device !== undefined && typeof (device as GPUDevice | null)?.createBuffer !== 'function')
    throw new Error('configureWebGpu: device must be a GPUDevice, as adapter.requestDevice() resolves to.');
  if (![undefined, 'high-performance', 'low-power'].includes(powerPreference)) {
    throw new Error(
      `configureWebGpu: powerPreference must be 'high-performance' or 'low-power', but is ${String(powerPreference)}.`,
    );
  }
  if (settings.running?.isLost === false)
    throw new Error(
      'configureWebGpu: the backend has started. Call this before ready(), setBackend() or any op.',
    );
  settings.options = { ...settings.options, ...options };
}
