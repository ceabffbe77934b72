import { ALL_DTYPES, array, build, exact, filled, spec, ulpOf } from '../../authoring';
import type { Shape, Spec } from '../../authoring';

const NUMBERS = ['float32', 'int32', 'bool', 'complex64'] as const;

export const patternSpecs: Spec[] = [
  spec('range', {
    dtypes: ['float32', 'int32'],
    args: (draw) => {
      const isWhole = draw.dtype === 'int32';
      const start = isWhole ? draw.pick(0, 7, -(2 ** 30), 2 ** 24) + draw.int(-9, 9) : draw.float(-50, 50);
      const step = draw.pick(1, -1) * (isWhole ? draw.int(1, 300) : draw.float(0.01, 3));
      const stop = start + step * (draw.size() - draw.pick(0, 0.5)) * (draw.bool(0.1) ? -1 : 1);
      return [start, stop, draw.bool(0.9) || Math.abs(step) > 3 ? step : undefined, draw.dtype];
    },
    reference: (start, stop, given = 1, dtype) => {
      const step = given === 1 && stop < start ? -1 : given;
      const length = Math.max(0, Math.ceil((stop - start) / step));
      return build([length], ([i]) => start + i * step, dtype).withScale(
        Math.max(Math.abs(start), Math.abs(stop)),
      );
    },
    accuracy: ulpOf(3, 'the greater end'),
    edges: 'none',
    refuses: {
      'a step of 0': [0, 3, 0],
      'no end': [0, Infinity],
      'a fractional step in int32': [0, 3, 0.5, 'int32'],
    },
  }),
  spec('linspace', {
    args: (draw) => [draw.float(-50, 50), draw.float(-50, 50), draw.size({ min: 1 })],
    reference: (start, stop, num) =>
      build([num], ([i]) => start + (i && ((stop - start) * i) / (num - 1))).withScale(
        Math.max(Math.abs(start), Math.abs(stop)),
      ),
    verify: ([{ values }], start, stop, num) =>
      values[0] === start && (num === 1 || values[num - 1] === stop) ? undefined : 'The ends are not exact.',
    accuracy: ulpOf(3, 'the greater end'),
    edges: 'none',
    refuses: { 'no numbers': [0, 1, 0], 'a fractional count': [0, 1, 2.5] },
  }),
  spec('eye', {
    dtypes: NUMBERS,
    args: (draw) => {
      const [rows, columns, ...batch] = draw.shape({ minRank: 2, maxRank: 6 });
      return [rows, rows < 100 ? draw.optional(columns) : columns, draw.optional<Shape>(batch), draw.dtype];
    },
    reference: (rows, columns = rows, batch = [], dtype) =>
      build([...batch, rows, columns], (index) => index.at(-1) === index.at(-2), dtype),
    accuracy: exact,
    edges: 'none',
    refuses: { 'a negative size': [-1], 'a fractional size': [2, 1.5] },
    effort: 0.5,
  }),
  spec('oneHot', {
    dtypes: ['int32', 'float32', 'bool', 'complex64'],
    args: (draw) => {
      const shape = draw.shape({ minRank: 1 });
      const depth = Math.max(2, shape[0]);
      const indices = draw.tensor(shape.slice(1), { dtype: 'int32', typical: [-1, depth] });
      const value = (): number | undefined =>
        draw.optional(draw.dtype === 'int32' ? draw.pick(3, -2, 2 ** 24 + 1) : draw.float(-2, 2));
      return [indices, depth, value(), value(), draw.dtype];
    },
    reference: ({ shape, values }, depth, on = 1, off = 0, dtype) =>
      build([...shape, depth], (_, i) => (values[Math.floor(i / depth)] === i % depth ? on : off), dtype),
    accuracy: exact,
    refuses: { 'float indices': [array([1]), 3], 'a depth of 1': [array([0], 'int32'), 1] },
  }),
  spec('diag', {
    dtypes: NUMBERS,
    args: (draw) => [draw.tensor(draw.shape({ maxRank: 4, budget: Math.sqrt(draw.budget) }))],
    reference: (x) => {
      const offsets = build([x.size, x.size], ([row, column]) => (row === column ? row : -1));
      return x.take([...x.shape, ...x.shape], offsets.values);
    },
    accuracy: exact,
    effort: 0.5,
  }),
  spec('meshgrid', {
    dtypes: ALL_DTYPES,
    args: (draw) => {
      const [x, y] = draw.sizes(2).map((length) => draw.tensor([length]));
      return [x, y, draw.optional({ indexing: draw.pick('xy', 'ij') })];
    },
    reference: (x, y, options) => {
      const isMatrixOrder = options?.indexing === 'ij';
      const shape = isMatrixOrder ? [x.size, y.size] : [y.size, x.size];
      return [x, y].map((line, i) => line.rearrange(shape, (index) => [index[isMatrixOrder ? i : 1 - i]]));
    },
    accuracy: exact,
    refuses: { 'an unknown indexing': [filled([2]), filled([2]), { indexing: 'yx' }] },
    effort: 0.5,
  }),
];
