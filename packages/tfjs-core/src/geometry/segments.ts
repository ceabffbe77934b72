// The `backend_util.segment_util` namespace.
import { arraysEqual, sizeFromShape } from '../helpers/shapes';
import { nearestDivisor } from '../helpers/util-namespace';
import type { TensorInfo } from '../types';
import { computeOptimalWindowSize, PARALLELIZE_THRESHOLD } from './axes';

export type SegOpInfo = Record<'windowSize' | 'batchSize' | 'inSize' | 'numSegments', number>;
export type GatherOpShapeInfo = Record<'batchSize' | 'outerSize' | 'dimSize' | 'sliceSize', number> & {
  outputShape: number[];
};

/** A window must be longer than the number of segments, or a pass would not shorten the line. */
export function segOpComputeOptimalWindowSize(size: number, numSegments: number): number {
  if (size <= PARALLELIZE_THRESHOLD) return size;
  return nearestDivisor(size, Math.max(computeOptimalWindowSize(size), numSegments + 1));
}

export function computeOutShape(shape: number[], axis: number, numSegments: number): number[] {
  return shape.map((size, i) => (i === axis ? numSegments : size));
}

export function collectGatherOpShapeInfo(
  { shape }: TensorInfo,
  indices: TensorInfo,
  axis: number,
  batchDims: number,
): GatherOpShapeInfo {
  const shared = batchDims < 0 ? batchDims + indices.shape.length : batchDims;
  const batch = shape.slice(0, shared);
  if (
    shared < 0 ||
    shared > axis ||
    shared > batch.length ||
    !arraysEqual(batch, indices.shape.slice(0, shared))
  ) {
    throw new Error(
      `gather: [${shape}] and [${indices.shape}] do not share ${batchDims} axes before axis ${axis}`,
    );
  }
  const slice = shape.slice(axis + 1);
  return {
    batchSize: sizeFromShape(batch),
    outerSize: sizeFromShape(shape.slice(shared, axis)),
    dimSize: shape[axis],
    sliceSize: sizeFromShape(slice),
    outputShape: [...shape.slice(0, axis), ...indices.shape.slice(shared), ...slice],
  };
}
