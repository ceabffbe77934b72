import type { HostTensor } from '../bench/host-tensor';
import type { Workload } from '../bench/workloads/builder';
import { workloads as catalogue } from '../bench/workloads/catalogue';
import { mobileNetV2, transformerEncoder } from '../bench/workloads/models';
import { add, matMul, sum } from '../bench/workloads/ops';

export interface Trial {
  name: string;
  workload: Workload;
  /** The goal that it is judged by, if any. */
  goal?: 'matmul' | 'bandwidth' | 'model';
  /** The floating-point operations of a product, or the bytes that an op must read and write. */
  work?: number;
}

/** With values that TF32 holds exactly, the results of the tensor cores can be checked like any others. */
function exactInTf32(workload: Workload): Workload {
  const cut = (values: HostTensor): HostTensor => {
    new Int32Array(values.data.buffer).forEach((word, index, words) => (words[index] = word & ~0x1fff));
    return values;
  };
  return (b, random) =>
    workload(
      { ...b, input: (values) => b.input(cut(values)), constant: (values) => b.constant(cut(values)) },
      random,
    );
}

function product(size: number): Trial {
  const workload = exactInTf32(matMul(size, size, size));
  return { name: `matmul ${size} cubed`, workload, goal: 'matmul', work: 2 * size ** 3 };
}

function streaming(rows: number, columns: number): Trial[] {
  const size = rows * columns;
  const tanh: Workload = (b, random) => {
    const x = b.input(random.tensor([size]));
    return () => b.tanh(x);
  };
  const trials: [string, Workload, number][] = [
    [`add ${size}`, add(size), 3 * size],
    [`tanh ${size}`, tanh, 2 * size],
    [`sum ${size}`, sum([size], 0), size],
    [`sum ${rows}x${columns} axis 0`, sum([rows, columns], 0), size + columns],
    [`sum ${rows}x${columns} axis 1`, sum([rows, columns], 1), size + rows],
  ];
  return trials.map(([name, workload, words]) => ({ name, workload, goal: 'bandwidth', work: 4 * words }));
}

const isModel = (name: string): boolean => /^(MobileNet|ResNet|transformer)/.test(name);
const fromCatalogue = Object.entries(catalogue).map(([name, workload]): Trial => ({ name, workload }));

/** Those with a goal come first. The streamed tensors have 128 MiB, which no GPU's cache holds. */
export const fullTrials: Trial[] = [
  ...[2048, 4096].map(product),
  ...streaming(8192, 4096),
  ...fromCatalogue.filter(({ name }) => isModel(name)).map((trial): Trial => ({ ...trial, goal: 'model' })),
  ...fromCatalogue.filter(({ name }) => !isModel(name)),
];

/** The same kinds, in sizes that a CPU can play a GPU at. */
export const smallTrials: Trial[] = [
  product(96),
  ...streaming(96, 128),
  {
    name: 'small MobileNetV2',
    workload: mobileNetV2({ resolution: 32, width: 1 / 8, classes: 10 }),
    goal: 'model',
  },
  {
    name: 'small transformer encoder',
    workload: transformerEncoder({ tokens: 8, width: 16, heads: 2, depth: 1 }),
    goal: 'model',
  },
];

export const workloads = Object.fromEntries(
  [...fullTrials, ...smallTrials].map((each) => [each.name, each.workload]),
);
