// Node sends these functions to a worker as text, so each may use nothing from outside of itself.
import type { DeviceInfo } from './commands';

/** A device with the limits of its adapter, where WebGPU would give only the least that any adapter has. */
export async function openDevice(
  gpu: GPU,
  powerPreference: GPUPowerPreference,
): Promise<GPUDevice | undefined> {
  const adapter = await gpu.requestAdapter({ powerPreference });
  if (!adapter) return undefined;
  const wanted = [
    'maxBufferSize',
    'maxStorageBufferBindingSize',
    'maxStorageBuffersPerShaderStage',
    'maxComputeWorkgroupsPerDimension',
    'maxTextureDimension2D',
  ] as const;
  const requiredLimits = Object.fromEntries(wanted.map((name) => [name, adapter.limits[name]]));
  return adapter.requestDevice({ label: 'Isotensor', requiredLimits });
}

export function describeDevice({ limits, adapterInfo }: GPUDevice): DeviceInfo {
  const { isFallbackAdapter, vendor, architecture, device, description } = adapterInfo ?? {};
  const software = /swiftshader|llvmpipe|lavapipe|\bwarp\b|basic render/i;
  const bytes = Math.min(limits.maxBufferSize, limits.maxStorageBufferBindingSize, 2 ** 32);
  return {
    name: [vendor, architecture, description].filter(Boolean).join(' ') || undefined,
    isSoftware: isFallbackAdapter || software.test(`${architecture} ${device} ${description}`),
    maxBytes: bytes - (bytes % 16),
    maxBuffers: Math.min(limits.maxStorageBuffersPerShaderStage, 32),
    maxGroups: limits.maxComputeWorkgroupsPerDimension,
    alignment: limits.minUniformBufferOffsetAlignment,
  };
}
