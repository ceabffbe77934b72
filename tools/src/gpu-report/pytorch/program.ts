import type { HostTensor } from '../../bench/host-tensor';
import type { Builder, Workload } from '../../bench/workloads/builder';
import { Random } from '../../bench/workloads/random';

/** A variable of the Python program. Images are NCHW there, as PyTorch has them. */
interface Value {
  name: string;
  isImage: boolean;
}

export interface Program {
  /** Python that expects the list `given`, and defines `forward`. */
  source: string;
  given: HostTensor<Float32Array | Int32Array>[];
  givesImage: boolean;
}

/** Writes a workload as straight-line Python, so that a run pays for PyTorch and for no interpreter of ours. */
export function programOf(workload: Workload): Program {
  const given: Program['given'] = [];
  const setUp: string[] = [];
  const steps: string[] = [];
  const assign = (lines: string[], expression: string, isImage = false): Value => {
    const name = `v${setUp.length + steps.length}`;
    lines.push(`${name} = ${expression}`);
    return { name, isImage };
  };
  const give = (values: Program['given'][number], order?: string): Value =>
    assign(setUp, `given[${given.push(values) - 1}]${order ? `.permute(${order}).contiguous()` : ''}`);
  const step = (callee: string, x: Value, ...rest: (Value | number | string)[]): Value => {
    const args = [x, ...rest].map((arg) => (typeof arg === 'object' ? arg.name : arg));
    return assign(steps, `${callee}(${args.join(', ')})`, x.isImage);
  };
  const op =
    (name: string) =>
    (x: Value, ...rest: Value[]): Value =>
      step(`torch.${name}`, x, ...rest);

  const builder: Builder<Value> = {
    input: (values) => give(values),
    image: (values) => ({ ...give(values, '0, 3, 1, 2'), isImage: true }),
    indices: (values) => assign(setUp, `${give(values).name}.long().unbind(-1)`),
    constant: (values) => give(values),
    convolution({ filter, bias, stride, depthwise, activation }) {
      const weights = give(filter, depthwise ? '2, 3, 0, 1' : '3, 2, 0, 1').name;
      const groups = depthwise ? filter.shape[2] : 1;
      const layer = assign(setUp, `convolution(${weights}, ${give(bias).name}, ${stride}, ${groups})`).name;
      return (x) =>
        activation === 'linear' ? step(layer, x) : step(`F.${activation}`, step(layer, x), 'True');
    },
    dense(weights, offsets) {
      const [matrix, bias] = [give(weights, '1, 0'), give(offsets)];
      return (x) => step('F.linear', x, matrix, bias);
    },
    ...{ add: op('add'), sub: op('sub'), mul: op('mul'), div: op('div'), matMul: op('matmul') },
    ...{ relu: op('relu'), tanh: op('tanh'), sigmoid: op('sigmoid'), erf: op('erf') },
    ...{ sqrt: op('sqrt'), square: op('square') },
    softmax: (x) => step('torch.softmax', x, -1),
    mean: (x) => step('torch.mean', x, -1, 'True'),
    sum: (x, axis) => step('torch.sum', x, axis),
    reshape: (x, shape) => step('torch.reshape', x, `[${shape}]`),
    transpose: (x, order) => assign(steps, `${x.name}.permute([${order}]).contiguous()`),
    scatterND: (indices, updates, shape) =>
      assign(
        steps,
        `${updates.name}.new_zeros([${shape}]).index_put_(${indices.name}, ${updates.name}, True)`,
      ),
    maxPool: (x, size, stride) => step(assign(setUp, `max_pool(${size}, ${stride})`).name, x),
    globalAveragePool: (x) => assign(steps, `${x.name}.mean((2, 3))`),
  };
  const output = workload(builder, new Random())();
  const body = [...steps, `return ${output.name}`].map((line) => `    ${line}`);
  return { source: [...setUp, 'def forward():', ...body].join('\n'), given, givesImage: output.isImage };
}
