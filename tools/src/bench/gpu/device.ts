import type { Chromium } from '../../browser/chromium';

const DESCRIBE = `export default async (backend) => {
  if (backend === 'webgpu') {
    const { info } = (await navigator.gpu?.requestAdapter({ powerPreference: 'high-performance' })) ?? {};
    return info && [info.vendor, info.architecture, info.description].filter(Boolean).join(' ');
  }
  const gl = new OffscreenCanvas(1, 1).getContext('webgl2');
  return gl?.getParameter(gl.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
};`;

export interface GpuDevice {
  readonly name: string;
  readonly isSoftware: boolean;
}

/** The device that a page gets for 'webgpu' or 'webgl'. */
export async function describeDevice(chromium: Chromium, backend: string): Promise<GpuDevice> {
  const name = await chromium.run<string | undefined>({ code: DESCRIBE }, { argument: backend });
  if (name === undefined)
    throw new Error(`Chromium offers no ${backend} here. Try tools/software-gpu npm run bench.`);
  return { name, isSoftware: /swiftshader|llvmpipe|lavapipe|software|basic render/i.test(name) };
}
