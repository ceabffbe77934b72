import {
  complex,
  dispose,
  type NamedTensorMap,
  type Tensor,
  tensor,
  tidy,
  type TypedArray,
} from '@isotensor/core';
import { bytesOf, CompositeArrayBuffer } from './composite-array-buffer';
import type { WeightData, WeightsManifestEntry } from './types';
import { encodingOf } from './weight-encodings';

/** Yields how many bytes it needs next, and is sent them, or fewer where the data ends. */
type Reading<T> = Generator<number, T, ArrayBuffer>;

function sizeOf({ name, shape }: WeightsManifestEntry): number {
  if (!Array.isArray(shape) || !shape.every((length) => Number.isSafeInteger(length) && length >= 0)) {
    throw new Error(`the weight '${name}' has the impossible shape ${JSON.stringify(shape)}`);
  }
  return shape.reduce((size, length) => size * length, 1);
}

function* take(count: number, { name, shape }: WeightsManifestEntry): Reading<ArrayBuffer> {
  const bytes = yield count;
  if (bytes.byteLength === count) return bytes;
  throw new Error(
    `the weights' data ends ${count - bytes.byteLength} bytes too soon for '${name}' of shape [${shape}]: ` +
      'a weight file is cut short, or belongs to another model',
  );
}

function* readValues(spec: WeightsManifestEntry): Reading<() => TypedArray | Uint8Array[]> {
  const size = sizeOf(spec);
  if (spec.dtype !== 'string' || spec.quantization) {
    const { bytesEach, decode } = encodingOf(spec);
    const stored = yield* take(size * bytesEach, spec);
    return () => decode(stored);
  }
  const texts: Uint8Array[] = [];
  while (texts.length < size) {
    const length = new DataView(yield* take(4, spec)).getUint32(0, true);
    texts.push(new Uint8Array(yield* take(length, spec)));
  }
  return () => texts;
}

function toTensor(values: TypedArray | Uint8Array[], { shape, dtype }: WeightsManifestEntry): Tensor {
  if (dtype !== 'complex64') return tensor(values, shape, dtype);
  const plane = (first: number): Tensor => {
    const parts = (values as Float32Array).filter((_, i) => i % 2 === first);
    return tensor(parts, shape);
  };
  return tidy(() => complex(plane(0), plane(1)));
}

/** When it fails, it leaves no tensor behind. */
function* readWeights(
  specs: readonly WeightsManifestEntry[],
  isWanted: (name: string) => boolean = () => true,
): Reading<NamedTensorMap> {
  if (!Array.isArray(specs)) throw new Error("the weights' specs must be a list");
  const weights = new Map<string, Tensor>();
  try {
    for (const spec of specs) {
      const values = yield* readValues(spec);
      if (!isWanted(spec.name)) continue;
      weights.get(spec.name)?.dispose();
      weights.set(spec.name, toTensor(values(), spec));
    }
    return Object.fromEntries(weights);
  } catch (error) {
    dispose([...weights.values()]);
    throw error;
  }
}

/** As `decodeWeights`, but passes over the weights that are not wanted. */
export function decodeSome(
  weightData: WeightData,
  specs: readonly WeightsManifestEntry[],
  isWanted?: (name: string) => boolean,
): NamedTensorMap {
  const data = new CompositeArrayBuffer(weightData);
  const reading = readWeights(specs, isWanted);
  let step = reading.next();
  for (let offset = 0; !step.done;) step = reading.next(data.slice(offset, (offset += step.value)));
  return step.value;
}

/** The inverse of `encodeWeights`, which also reads quantised weights. */
export function decodeWeights(weightData: WeightData, specs: WeightsManifestEntry[]): NamedTensorMap {
  return decodeSome(weightData, specs);
}

/** As `decodeWeights`, but holds the bytes of only one weight at a time. */
export async function decodeWeightsStream(
  weightStream: ReadableStream<ArrayBuffer>,
  specs: WeightsManifestEntry[],
): Promise<NamedTensorMap> {
  const reader = weightStream.getReader();
  let rest: Uint8Array = new Uint8Array();
  const read = async (count: number): Promise<ArrayBuffer> => {
    const parts: Uint8Array[] = [];
    for (let missing = count; missing > 0;) {
      if (rest.length === 0) {
        const { done, value } = await reader.read();
        if (done) break;
        rest = bytesOf(value);
      }
      parts.push(rest.subarray(0, missing));
      [rest, missing] = [rest.subarray(missing), missing - rest.length];
    }
    return new CompositeArrayBuffer(parts).slice();
  };
  const reading = readWeights(specs);
  let step = reading.next();
  while (!step.done) {
    step = await read(step.value).then(
      (bytes) => reading.next(bytes),
      (error: unknown) => reading.throw(error),
    );
  }
  return step.value;
}
