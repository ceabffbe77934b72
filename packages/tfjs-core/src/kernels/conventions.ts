// The kernels of TensorFlow.js that core lacks, or where the two follow different conventions.
import * as core from '@isotensor/core';
import type { Tensor } from '@isotensor/core';
import { floorDiv, lowerBound, upperBound } from '../ops/conventions';
import type { DrawAttrs, FromPixelsAttrs } from './attrs';
import type { FromPixelsInputs } from './inputs';
import { suppress } from './suppression';

type Inputs = Record<string, Tensor>;
type Kernel = (inputs: never, attrs: never) => Tensor | Tensor[];

function draw({ image }: Inputs, { canvas, options }: DrawAttrs): Tensor {
  core.browser.draw(image as core.Tensor3D, canvas, options);
  return core.clone(image);
}

export const CONVENTIONS = new Map<string, Kernel>(
  Object.entries({
    Draw: draw,
    FloorDiv: ({ a, b }: Inputs) => floorDiv(a, b),
    FromPixels: ({ pixels }: FromPixelsInputs, { numChannels }: FromPixelsAttrs) =>
      core.browser.fromPixels(pixels, numChannels),
    LowerBound: ({ sortedSequence, values }: Inputs) => lowerBound(sortedSequence, values),
    MatrixBandPart: ({ input, numLower, numUpper }: Inputs) =>
      core.linalg.bandPart(input, numLower as core.Scalar, numUpper as core.Scalar),
    NonMaxSuppressionV3: suppress.bind(undefined, 'NonMaxSuppressionV3'),
    NonMaxSuppressionV4: suppress.bind(undefined, 'NonMaxSuppressionV4'),
    NonMaxSuppressionV5: suppress.bind(undefined, 'NonMaxSuppressionV5'),
    UpperBound: ({ sortedSequence, values }: Inputs) => upperBound(sortedSequence, values),
  }),
);
