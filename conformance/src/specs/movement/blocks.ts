import { ALL_DTYPES, exact, filled, offsetOf, sizeOf, spec, stridesOf } from '../../authoring';
import type { Draw, Spec } from '../../authoring';

/** Blocks over up to three axes. `counts` says how many lie along each, and `margins` never exceed them. */
function drawBlocks(draw: Draw): {
  batch: number;
  counts: number[];
  rest: number[];
  block: number[];
  margins: number[][];
} {
  const block = draw.list(draw.int(1, 3), () => draw.int(1, 3));
  const [batch, ...others] = draw.sizes(1 + block.length + draw.int(0, 2), {
    budget: draw.budget / sizeOf(block),
  });
  const counts = others.slice(0, block.length);
  const margins = counts.map((count, i) =>
    draw.list(2, () => draw.int(0, Math.min(3, (count * block[i]) >> 1))),
  );
  return { batch, counts, rest: others.slice(block.length), block, margins };
}

const NO_MARGINS = [[0, 0]];

export const blockSpecs: Spec[] = [
  spec('depthToSpace', {
    dtypes: ['float32', 'bool', 'complex64', 'string'],
    args: (draw) => {
      const block = draw.int(2, 4);
      const format = draw.optional(draw.pick('NHWC', 'NCHW'));
      const shape = draw.sizes(4, { budget: draw.budget / block ** 2 });
      shape[format === 'NCHW' ? 1 : 3] *= block ** 2;
      return [draw.tensor(shape), block, format];
    },
    reference: (x, block, format) => {
      const [channels, rows, columns] = format === 'NCHW' ? [1, 2, 3] : [3, 1, 2];
      const depth = x.shape[channels] / block ** 2;
      const shape = x.shape.map((length, axis) =>
        axis === 0 ? length : axis === channels ? depth : length * block,
      );
      return x.rearrange(shape, (index) => {
        const within = (index[rows] % block) * block + (index[columns] % block);
        return index.map((i, axis) =>
          axis === 0 ? i : axis === channels ? within * depth + i : Math.floor(i / block),
        );
      });
    },
    accuracy: exact,
    refuses: {
      'channels that make no blocks': [filled([1, 1, 1, 6]), 2],
      'a block of one pixel': [filled([1, 1, 1, 4]), 1],
      'another rank': [filled([1, 1, 4]), 2],
    },
    refusesDtypes: ['int32'],
  }),
  spec('spaceToBatchND', {
    dtypes: ALL_DTYPES,
    args: (draw) => {
      const { batch, counts, rest, block, margins } = drawBlocks(draw);
      const space = counts.map((count, i) => count * block[i] - margins[i][0] - margins[i][1]);
      return [draw.tensor([batch, ...space, ...rest]), block, margins];
    },
    reference: (x, block, paddings) => {
      const [batch, ...others] = x.shape;
      const counts = others.map((length, i) =>
        i < block.length ? (length + paddings[i][0] + paddings[i][1]) / block[i] : length,
      );
      const strides = stridesOf(block);
      return x.rearrange([batch * sizeOf(block), ...counts], ([item, ...index]) => [
        item % batch,
        ...index.map((at, i) =>
          i < block.length
            ? at * block[i] + (Math.floor(item / batch / strides[i]) % block[i]) - paddings[i][0]
            : at,
        ),
      ]);
    },
    accuracy: exact,
    refuses: {
      'a block that does not divide': [filled([1, 3]), [2], NO_MARGINS],
      'no batch axis': [filled([2]), [2], NO_MARGINS],
      'too few paddings': [filled([1, 2, 2]), [2, 2], NO_MARGINS],
    },
  }),
  spec('batchToSpaceND', {
    dtypes: ALL_DTYPES,
    args: (draw) => {
      const { batch, counts, rest, block, margins } = drawBlocks(draw);
      return [draw.tensor([batch * sizeOf(block), ...counts, ...rest]), block, margins];
    },
    reference: (x, block, crops) => {
      const batch = x.shape[0] / sizeOf(block);
      const space = x.shape
        .slice(1)
        .map((length, i) => (i < block.length ? length * block[i] - crops[i][0] - crops[i][1] : length));
      return x.rearrange([batch, ...space], ([item, ...index]) => {
        const uncropped = index.map((at, i) => at + (crops[i]?.[0] ?? 0));
        const within = offsetOf(
          block,
          block.map((length, i) => uncropped[i] % length),
        );
        return [within * batch + item, ...uncropped.map((at, i) => Math.floor(at / (block[i] ?? 1)))];
      });
    },
    accuracy: exact,
    refuses: {
      'a batch that makes no blocks': [filled([3, 1]), [2], NO_MARGINS],
      'crops that are too large': [filled([2, 1]), [2], [[2, 1]]],
      'too few crops': [filled([4, 1, 1]), [2, 2], NO_MARGINS],
    },
  }),
];
