// How a row of the op tables declares what it takes from a node.
import { attributeKey, readAttr } from './attribute-values';

/** An input that the op computes with. */
export interface TensorParam<Kind extends 'one' | 'list' = 'one' | 'list'> {
  readonly from: 'tensor';
  readonly kind: Kind;
  readonly inputIndex: number;
  /** How many inputs come after a list. */
  readonly followedBy: number;
}

/** An input that sets the op up, such as an axis. It becomes an attribute if it is a constant. */
export interface ValueParam<T = unknown> {
  readonly from: 'value';
  /** A negative one counts from the end. */
  readonly inputIndex: number;
  readonly convert: (values: number[]) => T;
}

export interface AttributeParam<T = unknown> {
  readonly from: 'attribute';
  /** Its name, and those that it had before. */
  readonly names: readonly string[];
  readonly keys: readonly string[];
  readonly read: (attr: unknown) => T | undefined;
  /** Completes "must be …". */
  readonly expected: string;
  /** Without one, the attribute is required. */
  readonly defaultValue: T | undefined;
}

export type Param = TensorParam | ValueParam | AttributeParam;
export type Params = Record<string, Param>;

/** The values of a row's params, with a `T` for each tensor. */
export type Args<P extends Params, T> = {
  [K in keyof P]: P[K] extends TensorParam<infer Kind>
    ? { one: T; list: T[] }[Kind]
    : P[K] extends ValueParam<infer V> | AttributeParam<infer V>
      ? V
      : never;
};

function tensorParam<Kind extends TensorParam['kind']>(
  kind: Kind,
): (inputIndex: number, followedBy?: number) => TensorParam<Kind> {
  return (inputIndex, followedBy = 0) => ({ from: 'tensor', kind, inputIndex, followedBy });
}

function valueParam<T>(convert: (values: number[]) => T): (inputIndex: number) => ValueParam<T> {
  return (inputIndex) => ({ from: 'value', inputIndex, convert });
}

export function toPairs(values: readonly number[]): [number, number][] {
  if (values.length % 2 !== 0) throw new Error(`expected pairs of numbers, but found [${values}]`);
  return Array.from({ length: values.length / 2 }, (_, i) => [values[2 * i], values[2 * i + 1]]);
}

export const input = {
  tensor: tensorParam('one'),
  tensors: tensorParam('list'),
  number: valueParam((values) => {
    if (values.length !== 1) throw new Error(`expected one number, but found ${values.length}`);
    return values[0];
  }),
  numbers: valueParam((values) => values),
  pairs: valueParam(toPairs),
};

type Declare<T> = (names: string | readonly string[], defaultValue?: T) => AttributeParam<T>;

function attributeParam<T>(expected: string, read: (attr: unknown) => T | undefined): Declare<T> {
  return (nameOrNames, defaultValue) => {
    const names = [nameOrNames].flat();
    return { from: 'attribute', names, keys: names.map(attributeKey), read, expected, defaultValue };
  };
}

export const attribute = {
  int: attributeParam('a whole number', readAttr.int),
  float: attributeParam('a number', readAttr.float),
  bool: attributeParam('true or false', readAttr.bool),
  string: attributeParam('a string', readAttr.string),
  numbers: attributeParam('a list of numbers', readAttr.numbers),
  strings: attributeParam('a list of strings', readAttr.strings),
  bytes: attributeParam('a string', readAttr.bytes),
  func: attributeParam('the name of a function', readAttr.func),
  funcs: attributeParam('a list of functions', readAttr.funcs),
  shape: attributeParam('a shape', readAttr.shape),
  /** As the file has it, such as `uint8`. */
  type: attributeParam('a supported type', readAttr.type),
  /** As tensors have it. */
  dtype: attributeParam('a supported type', readAttr.dtype),
  /** One of some strings, which the file may have in either case. */
  choice<const T extends string>(
    name: string,
    choices: readonly T[],
    defaultValue?: NoInfer<T>,
  ): AttributeParam<T> {
    const read = (attr: unknown): T | undefined => {
      const text = readAttr.string(attr)?.toLowerCase();
      return choices.find((choice) => choice.toLowerCase() === text);
    };
    return attributeParam(choices.join(' or '), read)(name, defaultValue);
  },
  /** A flag that is supported at its default alone. */
  only(name: string, value: boolean): AttributeParam<boolean> {
    const read = (attr: unknown): boolean | undefined => (readAttr.bool(attr) === value ? value : undefined);
    return attributeParam(String(value), read)(name, value);
  },
};
