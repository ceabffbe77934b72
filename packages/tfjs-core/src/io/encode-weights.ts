import { type NamedTensor, type NamedTensorMap, Tensor } from '@isotensor/core';
import { CompositeArrayBuffer } from './composite-array-buffer';
import type { WeightGroup, WeightsManifestEntry } from './types';

/** Each string is its length, as a uint32, and then its bytes. */
function withLengths(texts: readonly Uint8Array[]): Uint8Array {
  const bytes = new Uint8Array(texts.reduce((sum, { length }) => sum + 4 + length, 0));
  const view = new DataView(bytes.buffer);
  let offset = 0;
  for (const text of texts) {
    view.setUint32(offset, text.length, true);
    bytes.set(text, offset + 4);
    offset += 4 + text.length;
  }
  return bytes;
}

/** The values of tensors back to back, and the entries of a manifest that tell them apart. */
export async function encodeWeights(
  tensors: NamedTensorMap | NamedTensor[],
  group?: WeightGroup,
): Promise<{ data: ArrayBuffer; specs: WeightsManifestEntry[] }> {
  const named = Array.isArray(tensors)
    ? tensors
    : Object.entries(tensors).map(([name, tensor]) => ({ name, tensor }));
  const specs = named.map(({ name, tensor }) => {
    if (!(tensor instanceof Tensor)) throw new Error(`encodeWeights: '${name}' is not a tensor`);
    return { name, shape: [...tensor.shape], dtype: tensor.dtype, ...(group != null && { group }) };
  });
  const values = await Promise.all(named.map(({ tensor }) => tensor.bytes()));
  const parts = values.map((bytes) => (Array.isArray(bytes) ? withLengths(bytes) : bytes));
  return { data: new CompositeArrayBuffer(parts).slice(), specs };
}
