import * as tf from '@isotensor/core';
import {
  array,
  broadcastOffsets,
  broadcastShape,
  build,
  filled,
  NdArray,
  sigmoid,
  sizeOf,
  spec,
  ulpOf,
} from '../../authoring';
import type { Draw, Shape, Spec } from '../../authoring';

/** Keeps a sum of `length` products at the order of 1, so that no gate or softmax is saturated. */
export function drawUnit(draw: Draw, shape: Shape, length = 1): NdArray {
  const reach = Math.fround(1 / Math.sqrt(Math.max(length, 1)));
  return draw.tensor(shape, { range: [-reach, reach] });
}

/** The new state and output. Their error is measured against the largest sum of magnitudes in a gate. */
function lstm(
  forgetBias: number,
  kernel: NdArray,
  bias: NdArray,
  data: NdArray,
  c: NdArray,
  h: NdArray,
): NdArray[] {
  const [width, units] = [data.shape[1], c.shape[1]];
  let scale = 1;
  const gate = (block: number, [row, unit]: readonly number[]): number => {
    const column = block * units + unit;
    let [sum, magnitude] = [bias.values[column], 1];
    for (let k = 0; k < width + units; k++) {
      const input = k < width ? data.values[row * width + k] : h.values[row * units + k - width];
      const term = input * kernel.values[k * 4 * units + column];
      sum += term;
      magnitude += Math.abs(term);
    }
    scale = Math.max(scale, magnitude);
    return sum;
  };
  const state = build(
    c.shape,
    (at, i) =>
      c.values[i] * sigmoid(gate(2, at) + forgetBias) + sigmoid(gate(0, at)) * Math.tanh(gate(1, at)),
  );
  const output = build(c.shape, (at, i) => Math.tanh(state.values[i]) * sigmoid(gate(3, at)));
  return [state.withScale(scale), output.withScale(scale)];
}

type Layer = Record<'kernel' | 'bias' | 'c' | 'h', NdArray>;

function drawLayer(draw: Draw, batch: number, width: number, units: number): Layer {
  return {
    kernel: drawUnit(draw, [width + units, 4 * units], width + units),
    bias: drawUnit(draw, [4 * units]),
    c: drawUnit(draw, [batch, units]),
    h: drawUnit(draw, [batch, units]),
  };
}

const gateAccuracy = { accuracy: ulpOf(32, 'the gates’ terms'), edges: 'none', effort: 0.5 } as const;
const row = filled([1, 2]);

const basicLSTMCell = spec('basicLSTMCell', {
  args: (draw) => {
    const [batch, width, units] = draw.sizes(3, { max: [200, 60, 30] });
    const { kernel, bias, c, h } = drawLayer(draw, batch, width, units);
    return [drawUnit(draw, []), kernel, bias, drawUnit(draw, [batch, width]), c, h];
  },
  reference: (forgetBias, ...rest) => lstm(forgetBias.values[0], ...rest),
  ...gateAccuracy,
  refuses: {
    'a kernel with too few columns': [1, filled([4, 4]), filled([4]), row, row, row],
    'a kernel with too few rows': [1, filled([3, 8]), filled([8]), row, row, row],
  },
});

const multiRNNCell = spec('multiRNNCell', {
  args: (draw) => {
    const [batch, ...widths] = draw.sizes(draw.int(3, 5), { max: 12 });
    const layers = widths.slice(1).map((units, i) => drawLayer(draw, batch, widths[i], units));
    return [drawUnit(draw, [batch, widths[0]]), layers, layers.length];
  },
  call: (data, layers, stateCount) => {
    const matrices = (name: 'c' | 'h'): tf.Tensor2D[] =>
      layers.slice(0, stateCount).map((layer) => layer[name] as tf.Tensor2D);
    const cells = layers.map(
      ({ kernel, bias }): tf.LSTMCellFunc =>
        (...state) =>
          tf.basicLSTMCell(1, kernel as tf.Tensor2D, bias as tf.Tensor1D, ...state),
    );
    return tf.multiRNNCell(cells, data as tf.Tensor2D, matrices('c'), matrices('h'));
  },
  reference: (data, layers) => {
    const steps: NdArray[][] = [];
    for (const { kernel, bias, c, h } of layers)
      steps.push(lstm(1, kernel, bias, steps.at(-1)?.[1] ?? data, c, h));
    return [steps.map(([c]) => c), steps.map(([, h]) => h)];
  },
  ...gateAccuracy,
  refuses: {
    'fewer states than cells': [row, [{ kernel: filled([4, 8]), bias: filled([8]), c: row, h: row }], 0],
  },
});

interface AttentionOptions {
  mask?: NdArray;
  causal?: boolean;
  scale?: number;
}

export function attend(
  query: NdArray,
  key: NdArray,
  value: NdArray,
  options: AttentionOptions = {},
): NdArray {
  const [[queries, depth], [keys, width]] = [query.shape.slice(-2), value.shape.slice(-2)];
  const { mask, causal, scale = 1 / Math.sqrt(depth) } = options;
  const batch = broadcastShape(...[query, key, value].map((x) => x.shape.slice(0, -2)));
  const [inQuery, inKey, inValue] = [query, key, value].map((x) =>
    broadcastOffsets(x.shape.slice(0, -2), batch),
  );
  const offsets = mask
    ?.map((m) => (mask.dtype === 'bool' ? Math.log(m) : m), 'float32')
    .broadcastTo([...batch, queries, keys]);
  const result = new Float64Array(sizeOf(batch) * queries * width);
  for (let line = 0; line < sizeOf(batch) * queries; line++) {
    const [item, i] = [Math.floor(line / queries), line % queries];
    const weights = new Float64Array(causal ? Math.min(keys, i + 1) : keys).map((_, j) => {
      const [q, k] = [(inQuery[item] * queries + i) * depth, (inKey[item] * keys + j) * depth];
      let score = offsets?.values[line * keys + j] ?? 0;
      for (let d = 0; d < depth; d++) score += scale * query.values[q + d] * key.values[k + d];
      return Math.exp(score);
    });
    const total = weights.reduce((a, b) => a + b, 0) || 1;
    weights.forEach((weight, j) => {
      const v = (inValue[item] * keys + j) * width;
      for (let c = 0; c < width; c++) result[line * width + c] += (weight / total) * value.values[v + c];
    });
  }
  return new NdArray([...batch, queries, width], 'float32', result).withScale(
    1 + Math.sqrt(depth) + keys / 16,
  );
}

const pair = filled([2, 2]);

const attention = spec('scaledDotProductAttention', {
  args: (draw) => {
    const batch = draw.shape({ maxRank: 3, budget: 6 });
    const [queries, keys, depth, width] = draw.sizes(4, {
      budget: (4 * draw.work) / (sizeOf(batch) || 1),
      max: [130, 130, 33, 33],
    });
    const shared = (): number[] => (draw.bool(0.3) ? draw.broadcastable(batch) : batch);
    const kind = draw.pick(undefined, 'bool', 'float32');
    const mask =
      kind && draw.tensor(draw.broadcastable([...batch, queries, keys]), { dtype: kind, range: [-2, 2] });
    const options = {
      mask,
      causal: draw.optional(draw.bool()),
      scale: draw.bool(0.3) ? draw.float(-1, 1) : undefined,
    };
    return [
      drawUnit(draw, [...batch, queries, depth]),
      drawUnit(draw, [...shared(), keys, depth], depth),
      drawUnit(draw, [...shared(), keys, width]),
      draw.optional<AttentionOptions>(options),
    ];
  },
  reference: attend,
  accuracy: ulpOf(16, 'the values and scores'),
  edges: 'none',
  examples: [
    [
      pair,
      pair,
      array([
        [1, 2],
        [3, 4],
      ]),
      {
        mask: array([
          [-Infinity, 0],
          [-Infinity, 1],
        ]),
        causal: true,
      },
    ],
  ],
  refuses: {
    'a query of rank 1': [filled([2]), pair, pair],
    'keys of another depth': [pair, filled([2, 3]), pair],
    'more values than keys': [pair, pair, filled([3, 2])],
    'a mask that enlarges the scores': [pair, pair, pair, { mask: filled([3, 2, 2], 'bool') }],
    'a mask of whole numbers': [pair, pair, pair, { mask: filled([2, 2], 'int32') }],
  },
});

export const sequenceSpecs: Spec[] = [basicLSTMCell, multiRNNCell, attention];
