import { type DataType, type Tensor, tensor } from '@isotensor/core';
import { type Shape, sizeFromShape } from '@isotensor/core/backend';
import { byteStringsOf, stringTensor } from '../byte-strings';
import { BEYOND_INT32 } from '../integer-types';
import type { Assets } from '../row';
import { type Contents, Handle } from './handle';

/** A string has a character for each byte. */
export type Element = number | string;

export interface TableType {
  readonly keyType: DataType;
  readonly valueType: DataType;
  readonly valueShape: Shape;
  /** Whether its values are of a type such as int64, so that those at the ends of int32 may have been clamped. */
  readonly isWide: boolean;
  /** Whether it starts empty and can change, or is filled once. */
  readonly isMutable: boolean;
}

function elementsOf(x: Tensor, dtype: DataType, what: string): Element[] {
  if (x.dtype !== dtype) throw new Error(`the table's ${what} are ${dtype}, but these are ${x.dtype}`);
  return dtype === 'string' ? byteStringsOf(x) : Array.from(x.dataSync());
}

function tensorOf(elements: Element[], shape: Shape, dtype: DataType): Tensor {
  return dtype === 'string'
    ? stringTensor(elements as string[], shape)
    : tensor(elements as number[], [...shape], dtype);
}

/** A hash table. It lives on the host, and holds no tensor. */
export class LookupTable implements Contents {
  static readonly description = 'a table';
  private readonly width: number;
  private entries: Map<Element, Element[]> | undefined;

  /** @param assets the files that it may be filled from. */
  constructor(
    readonly type: TableType,
    private readonly assets: Assets,
  ) {
    this.width = sizeFromShape(type.valueShape);
    if (type.isMutable) this.entries = new Map();
  }

  get size(): number {
    return this.entries?.size ?? 0;
  }

  asset(name: string): Uint8Array {
    const bytes = this.assets.get(name);
    if (!bytes) throw new Error(`the file '${name}' is not among the model's assets`);
    return bytes;
  }

  /** Replaces all that it holds. */
  fill(keys: readonly Element[], values: readonly Element[]): void {
    this.entries = this.put(new Map(), keys, values);
  }

  import(keys: Tensor, values: Tensor): void {
    this.fill(this.keysOf(keys), this.valuesOf(values));
  }

  insert(keys: Tensor, values: Tensor): void {
    this.put(this.mutableEntries, this.keysOf(keys), this.valuesOf(values));
  }

  remove(keys: Tensor): void {
    for (const key of this.keysOf(keys)) this.mutableEntries.delete(key);
  }

  /** @param fallback for the keys that it lacks: one value, or one for each key. */
  find(keys: Tensor, fallback: Tensor): Tensor {
    const { width, filledEntries } = this;
    const defaults = this.valuesOf(fallback);
    const step = defaults.length === width ? 0 : width;
    if (step > 0 && defaults.length !== keys.size * width) {
      throw new Error(`the default must be one value or one for each key, but has shape [${fallback.shape}]`);
    }
    const found = this.keysOf(keys).flatMap(
      (key, i) => this.checked(filledEntries.get(key)) ?? defaults.slice(i * step, i * step + width),
    );
    return tensorOf(found, [...keys.shape, ...this.type.valueShape], this.type.valueType);
  }

  export(): [keys: Tensor, values: Tensor] {
    const { filledEntries, size, type } = this;
    return [
      tensorOf([...filledEntries.keys()], [size], type.keyType),
      tensorOf(this.checked([...filledEntries.values()].flat()), [size, ...type.valueShape], type.valueType),
    ];
  }

  dispose(): void {
    this.entries = undefined;
  }

  private get filledEntries(): Map<Element, Element[]> {
    if (!this.entries) throw new Error('the table is empty: nothing has initialised it');
    return this.entries;
  }

  private get mutableEntries(): Map<Element, Element[]> {
    if (!this.type.isMutable) throw new Error('this kind of table cannot be changed');
    return this.filledEntries;
  }

  private checked<T extends Element[] | undefined>(values: T): T {
    const isAtEnd = (value: Element): boolean => value === 2 ** 31 - 1 || value === -(2 ** 31);
    if (this.type.isWide && values?.some(isAtEnd)) throw new Error(BEYOND_INT32);
    return values;
  }

  private keysOf(keys: Tensor): Element[] {
    return elementsOf(keys, this.type.keyType, 'keys');
  }

  private valuesOf(values: Tensor): Element[] {
    return elementsOf(values, this.type.valueType, 'values');
  }

  private put(
    entries: Map<Element, Element[]>,
    keys: readonly Element[],
    values: readonly Element[],
  ): Map<Element, Element[]> {
    const { width } = this;
    if (values.length !== keys.length * width) {
      throw new Error(`there are ${values.length} elements of values for ${keys.length} keys`);
    }
    keys.forEach((key, i) => {
      const value = values.slice(i * width, (i + 1) * width);
      const old = this.type.isMutable ? undefined : entries.get(key);
      if (old && !Object.is(old[0], value[0])) throw new Error(`the key '${key}' has two different values`);
      entries.set(key, value);
    });
    return entries;
  }
}

export const tableAt = (handle: unknown): LookupTable => Handle.open(handle, LookupTable);
