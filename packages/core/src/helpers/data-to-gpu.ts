import { activeRegistration } from '../engine/backend-registry';
import { fail } from '../engine/errors';
import type { DataToGPUOptions, GPUData } from '../tensor/gpu-data';
import { adopt, bufferOf } from '../tensor/make';
import type { Tensor } from '../tensor/tensor';

export function dataToGPU(x: Tensor, options: DataToGPUOptions = {}): GPUData {
  const { name, instance } = activeRegistration();
  const { shape, dtype } = x;
  if (!instance.toGPU) fail(`dataToGPU: the backend '${name}' has no GPU objects to give. Use data().`);
  if (dtype === 'complex64' || dtype === 'string')
    fail(`dataToGPU: a ${dtype} tensor has no buffer on a GPU`);
  const { dataId, ...resource } = instance.toGPU(bufferOf(x), shape, options);
  return { ...resource, tensorRef: adopt({ dataId, shape, dtype }) };
}
