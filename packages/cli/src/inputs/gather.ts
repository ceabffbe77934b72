// From the command line to a tensor for each input.
import { type DataType, dispose, type Tensor, tensor, tidy } from '@isotensor/core';
import { decodeNpy, type Model, type ModelTensorInfo } from '@isotensor/models';
import { explaining, readFile, UsageError } from '../errors';
import type { InputOptions } from '../options';
import { decodePhoto } from '../photo/decode';
import { formatShape, section } from '../report/text';
import { fitted } from './fit';
import { madeUpTensor } from './made-up';
import { photoTensor } from './photo';
import { decodeText, stringsInJson, textTensor } from './text';

export interface InputSummary {
  readonly name: string;
  readonly dtype: DataType;
  readonly shape: readonly number[];
  /** Where it came from, in words. */
  readonly source: string;
  readonly file?: string;
}

export interface Inputs {
  readonly tensors: Record<string, Tensor>;
  readonly summaries: readonly InputSummary[];
}

interface Made {
  readonly tensor: Tensor;
  readonly source: string;
  readonly file?: string;
  readonly isPhoto?: boolean;
}

type Make = (port: ModelTensorInfo, text: string, options: InputOptions) => Made;

const MADE_UP = 'made up';

const listed = (ports: readonly ModelTensorInfo[]): string =>
  ports
    .map(({ name, dtype, shape }) => `\n  ${name}: ${dtype ?? 'any dtype'} ${formatShape(shape)}`)
    .join('');

/** Both a name and a path may hold `=`, so the model's own names decide where to cut. */
function splitArgument(argument: string, ports: readonly ModelTensorInfo[]): [ModelTensorInfo, string] {
  for (const port of ports.toSorted((a, b) => b.name.length - a.name.length)) {
    const start = [`${port.name}=`, `${port.name}:0=`].find((prefix) => argument.startsWith(prefix));
    if (start) return [port, argument.slice(start.length)];
  }
  const cut = argument.indexOf('=');
  if (cut > 0)
    return [{ name: argument.slice(0, cut), shape: undefined, dtype: undefined }, argument.slice(cut + 1)];
  if (ports.length === 1) return [ports[0], argument];
  throw new UsageError(
    `Say which input '${argument}' is, as in NAME=${argument}. The model has:${listed(ports)}`,
  );
}

function bytesTensor(bytes: Buffer, file: string, port: ModelTensorInfo): Tensor {
  if (bytes.toString('latin1', 0, 6) === '\x93NUMPY' || /\.np[yz]$/i.test(file)) return decodeNpy(bytes);
  const text = decodeText(bytes);
  if (port.dtype === 'string') {
    const strings = text !== undefined && /\.json$/i.test(file) ? stringsInJson(text) : undefined;
    return strings ?? tensor(text ?? bytes, [], 'string');
  }
  if (text === undefined) throw new Error('it is not a .npy file, a JPEG, a PNG, or text in UTF-8');
  return textTensor(text, port);
}

const fromFile: Make = (port, file, options) => {
  const bytes = readFile(file);
  const photo = port.dtype === 'string' ? undefined : decodePhoto(bytes, file);
  return explaining(`Cannot use ${file} for '${port.name}'`, () => {
    if (!photo) return { tensor: fitted(bytesTensor(bytes, file, port), port), source: file, file };
    const { tensor, note } = photoTensor(photo, port, options);
    return { tensor, source: `${file} (${note})`, file, isPhoto: true };
  });
};

const fromValue: Make = (port, text) =>
  explaining(`Cannot use the value for '${port.name}'`, () => ({
    tensor: fitted(port.dtype === 'string' ? tensor(text) : textTensor(text, port), port),
    source: 'the command line',
  }));

const fromShape: Make = (port, sizes) => {
  if (!/^\[?(\d+([,x] ?\d+)*)?]?$/.test(sizes))
    throw new UsageError(`Write the shape '${sizes}' as in 1,3,48,320.`);
  return { tensor: madeUpTensor(port, (sizes.match(/\d+/g) ?? []).map(Number)), source: MADE_UP };
};

function gather({ inputs: ports }: Model, options: InputOptions, makesUp: boolean): Map<string, Made> {
  const kinds = [
    [options.input, fromFile],
    [options.value, fromValue],
    [options.shape, fromShape],
  ] as const;
  const given = kinds.flatMap(([list = [], make]) =>
    list.map((each) => [...splitArgument(each, ports), make] as const),
  );
  const missing = ports.filter((port) => !given.some(([other]) => other === port));
  // An inner node that is fed may stand in for inputs, and only the model can tell.
  const feedsInnerNodes = given.some(([port]) => !ports.includes(port));
  if (missing.length > 0 && !makesUp && !feedsInnerNodes) {
    throw new UsageError(`Give --input NAME=FILE or --value NAME=VALUE for:${listed(missing)}`);
  }
  const made = new Map<string, Made>();
  for (const [port, text, make] of given) {
    if (made.has(port.name)) throw new UsageError(`The input '${port.name}' is given twice.`);
    made.set(port.name, make(port, text, options));
  }
  for (const port of makesUp ? missing : [])
    made.set(port.name, { tensor: madeUpTensor(port), source: MADE_UP });
  if ((options.size ?? options.pixels ?? options.bgr) && ![...made.values()].some(({ isPhoto }) => isPhoto)) {
    throw new UsageError('--size, --pixels and --bgr are for photos, and no input is a JPEG or a PNG.');
  }
  return made;
}

/**
 * Hands the inputs to `use`, and then frees them.
 * @param makesUp whether to make up those that are not given.
 */
export async function withInputs<T>(
  model: Model,
  options: InputOptions,
  makesUp: boolean,
  use: (inputs: Inputs) => Promise<T>,
): Promise<T> {
  const made = [...tidy(() => gather(model, options, makesUp))];
  const tensors = Object.fromEntries(made.map(([name, { tensor }]) => [name, tensor]));
  const summaries = made.map(([name, { tensor, source, file }]) => ({
    name,
    dtype: tensor.dtype,
    shape: tensor.shape,
    source,
    file,
  }));
  try {
    return await use({ tensors, summaries });
  } catch (cause) {
    if (!/^(run: |node ')/.test((cause as Error).message)) throw cause;
    const hints = made.flatMap(([, input]) => hintFor(input, cause as Error));
    const lines = [(cause as Error).message, ...inputSection(summaries), ...new Set(hints)];
    throw new Error(lines.join('\n'), { cause });
  } finally {
    dispose(tensors);
  }
}

/** A model that takes any size may still need one that it can halve several times. */
function hintFor({ isPhoto, source }: Made, { message }: Error): string[] {
  if (!message.startsWith('node')) return [];
  if (isPhoto) return ['\nThe model may need another --size, such as one in multiples of 32.'];
  return source === MADE_UP ? ['\nThe model may need another --shape, or a real --input.'] : [];
}

export function inputSection(summaries: readonly InputSummary[]): string[] {
  return section(
    'Inputs',
    summaries.map(({ name, dtype, shape, source }) => [name, dtype, formatShape(shape), source]),
  );
}
