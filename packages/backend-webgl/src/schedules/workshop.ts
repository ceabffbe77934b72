import type { DataId, Tensor, TensorSpec } from '@isotensor/core';
import { adopt, type DeviceDataType, sizeFromShape } from '@isotensor/core/backend';
import type { Gpu } from '../gl/gpu';
import type { Texture } from '../gl/textures';
import type { Repacked } from './repack';

/** What a schedule needs of the backend. */
export interface Workshop {
  readonly gpu: Gpu;
  readonly repacked: Repacked;
  memoryOf(dataId: DataId): Texture;
  filled(size: number, dtype: DeviceDataType, fill: (target: Texture) => void): DataId;
}

export function drawn(shop: Workshop, { shape, dtype }: TensorSpec, fill: (target: Texture) => void): Tensor {
  return adopt({ dataId: shop.filled(sizeFromShape(shape), dtype as DeviceDataType, fill), shape, dtype });
}

/** Holds a texture until the schedule is over. */
export type Keep = (texture: Texture) => Texture;

export function withScratch<T>({ gpu }: Workshop, work: (keep: Keep) => T): T {
  const kept: Texture[] = [];
  try {
    return work((texture) => (kept.push(texture), texture));
  } finally {
    for (const texture of kept) gpu.textures.give(texture);
  }
}
