import type { Backend } from '@isotensor/core';
import { connectToDevice } from './device/connect';
import { InteropBackend } from './interop';
import { settings } from './options';

export async function start(): Promise<Backend> {
  const { device, powerPreference = 'high-performance' } = settings.options;
  settings.running = { isLost: false };
  try {
    const connection = await (device
      ? connectToDevice(device as GPUDevice, false)
      : settings.connect(powerPreference));
    return (settings.running = new InteropBackend(connection));
  } catch (error) {
    settings.running = undefined;
    throw error;
  }
}
