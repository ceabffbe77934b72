import { existsSync } from 'node:fs';
import type { Browser } from 'playwright-core';
import { findChromium } from '../../scripts/gpus/system.mjs';

const QUIET = [
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];
const GPU = [
  '--enable-unsafe-webgpu',
  '--enable-unsafe-swiftshader',
  // A slow device's long shader is no hang.
  '--disable-gpu-watchdog',
  // What one page compiled must not speed up the next.
  '--disable-gpu-shader-disk-cache',
];
const SOFTWARE = [
  '--use-angle=swiftshader',
  '--use-webgpu-adapter=swiftshader',
  '--use-vulkan=swiftshader',
  '--enable-features=Vulkan',
];
const HARDWARE = [
  '--enable-gpu',
  '--ignore-gpu-blocklist',
  ...(process.platform === 'linux' ? ['--use-angle=vulkan', '--enable-features=Vulkan'] : []),
];

export interface LaunchOptions {
  /** Whether to use the machine's GPU, if it has one. Otherwise WebGPU and WebGL run on SwiftShader. */
  readonly hardware?: boolean;
  /** More of Chromium's own flags. */
  readonly flags?: readonly string[];
}

/** The flags for hardware demand a Vulkan driver on Linux, which only a machine with a GPU is sure to have. */
function mayHaveGpu(): boolean {
  return (
    process.platform !== 'linux' || ['/dev/dri/renderD128', '/dev/nvidiactl', '/dev/dxg'].some(existsSync)
  );
}

export async function launch({ hardware = false, flags = [] }: LaunchOptions): Promise<Browser> {
  const executablePath = findChromium();
  if (!executablePath) {
    throw new Error(
      'Chromium was not found. Install it (sudo apt-get install chromium), or set ISOTENSOR_CHROMIUM to its path.',
    );
  }
  // It takes half a second to load, which tools that may not need a browser should not pay.
  const { chromium } = await import('playwright-core');
  return chromium.launch({
    executablePath,
    args: [...QUIET, ...GPU, ...(hardware && mayHaveGpu() ? HARDWARE : SOFTWARE), ...flags],
  });
}
