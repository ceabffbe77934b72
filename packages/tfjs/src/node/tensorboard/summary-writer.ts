import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Scalar, Tensor, type TypedArray } from '@isotensor/tfjs-core';
import { EventFile, field } from './event-file';

// The numbers of the fields of TensorFlow's messages.
const VALUE = { tag: 1, simpleValue: 2, tensor: 8, metadata: 9 };
const METADATA = { pluginData: 1, description: 3 };
const PLUGIN_DATA = { name: 1 };
const TENSOR = { dtype: 1, shape: 2, content: 4 };
const SHAPE = { dim: 2 };
const DIM = { size: 1 };
const DT_DOUBLE = 2;

const MAX_BUCKETS = 2 ** 20;

function metadata(plugin: string, description = ''): Uint8Array {
  const pluginData = field.message(METADATA.pluginData, field.text(PLUGIN_DATA.name, plugin));
  return field.message(VALUE.metadata, pluginData, field.text(METADATA.description, description));
}

/** For each bucket its two edges and its count. NaN and the infinities fall into none. */
function bucketsOf(all: TypedArray, count: number): number[][] {
  const values = Float64Array.from(all).filter(Number.isFinite);
  if (values.length === 0) return [];
  const [least, most] = [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b)));
  if (least === most) return [[least, most, values.length]];
  const width = (most - least) / count;
  const buckets = Array.from({ length: count }, (_, i) => [least + i * width, least + (i + 1) * width, 0]);
  for (const value of values) buckets[Math.min(Math.floor((value - least) / width), count - 1)][2]++;
  return buckets;
}

/** Writes what TensorBoard draws. `summaryFileWriter` makes one. */
export class SummaryFileWriter {
  constructor(private readonly file: EventFile) {}

  /** Adds a point to the curve of that name. */
  scalar(name: string, value: Scalar | number, step: number, description?: string): void {
    const number = value instanceof Tensor && value.size === 1 ? value.dataSync()[0] : value;
    if (typeof number !== 'number') throw new Error(`scalar: '${name}' must be a number or a scalar tensor`);
    const point = field.float(VALUE.simpleValue, number);
    this.file.addSummary(step, field.text(VALUE.tag, name), point, metadata('scalars', description));
  }

  /** Adds the distribution of a tensor's values, in buckets of one width. */
  histogram(name: string, data: Tensor, step: number, buckets = 30, description?: string): void {
    if (!(data instanceof Tensor) || data.dtype === 'string' || data.dtype === 'complex64') {
      throw new Error(`histogram: '${name}' must be a tensor of real numbers`);
    }
    if (!Number.isInteger(buckets) || buckets < 1 || buckets > MAX_BUCKETS) {
      throw new Error(
        `histogram: buckets must be a whole number from 1 to ${MAX_BUCKETS}, but is ${buckets}`,
      );
    }
    const rows = bucketsOf(data.dataSync(), buckets);
    const dims = [rows.length, 3].map((size) => field.message(SHAPE.dim, field.int(DIM.size, size)));
    const table = field.message(
      VALUE.tensor,
      field.int(TENSOR.dtype, DT_DOUBLE),
      field.message(TENSOR.shape, ...dims),
      field.doubles(TENSOR.content, rows.flat()),
    );
    this.file.addSummary(step, field.text(VALUE.tag, name), table, metadata('histograms', description));
  }

  flush(): void {
    // Nothing waits to be written.
  }
}

const files = new Map<string, EventFile>();

/** A writer for a folder of logs, which is made if need be. It holds nothing back, whatever the limits allow. */
export function summaryFileWriter(
  logdir: string,
  _maxQueue?: number,
  _flushMillis?: number,
  filenameSuffix = '.v2',
): SummaryFileWriter {
  if (typeof logdir !== 'string' || logdir === '') {
    throw new Error('summaryFileWriter: logdir must be the path of a folder');
  }
  // TensorBoard follows only the newest file of a folder, so its writers share one.
  const known = files.get(resolve(logdir));
  const file = known && existsSync(known.path) ? known : new EventFile(logdir, filenameSuffix);
  files.set(resolve(logdir), file);
  return new SummaryFileWriter(file);
}
