import { clone, type DataType, stack, Tensor, zeros } from '@isotensor/core';
import { Resource } from '@isotensor/graph';
import { type Contents, Handle } from './handle';
import { cutAt, lookUp, MAX_LENGTH, release, retain, type Tree, withTensor } from './tensor-tree';

/** A shape with -1 for an unknown size, or `null` for an unknown rank. */
export type PartialShape = readonly number[] | null;

export type Entries = readonly (readonly [number, Tensor])[];

export interface ListType {
  readonly dtype: DataType;
  readonly elementShape: PartialShape;
  /** How long it may grow. */
  readonly maxLength: number;
}

export function fitsShape(shape: readonly number[], partial: PartialShape): boolean {
  return (
    !partial || (partial.length === shape.length && partial.every((size, i) => size < 0 || size === shape[i]))
  );
}

function checkIndex(index: number, length: number): void {
  if (!(index >= 0 && index < length))
    throw new Error(`index ${index} is outside a list of ${length} tensors`);
}

/** A list of tensors that never changes: a change gives a new list, which shares the other elements. */
export class TensorList extends Resource {
  // Private to JavaScript too, so that no scope searches it for tensors.
  #tree: Tree;

  /** @param firstShape that of the first element that was set. */
  private constructor(
    readonly type: ListType,
    readonly length: number,
    tree: Tree,
    private readonly firstShape?: readonly number[],
  ) {
    super();
    this.#tree = tree;
  }

  /** Elements that have not been set read as zeros. */
  static of(type: ListType, length: number, entries: Entries = []): TensorList {
    return new TensorList(type, 0, undefined).with(entries, length);
  }

  /** Checks that an op's input is a list. */
  static from(value: unknown): TensorList {
    if (value instanceof TensorList) return value;
    throw new Error('expected a list of tensors');
  }

  with(entries: Entries, length = this.length): TensorList {
    const { dtype, elementShape, maxLength } = this.type;
    const longest = Math.min(maxLength, MAX_LENGTH);
    if (!(length >= 0 && length <= longest)) {
      throw new Error(`this list holds from 0 to ${longest} tensors, not ${length}`);
    }
    for (const [index, element] of entries) {
      checkIndex(index, length);
      if (!(element instanceof Tensor)) throw new Error('a list can only hold tensors');
      if (element.dtype !== dtype) throw new Error(`a list of ${dtype} cannot hold ${element.dtype}`);
      if (!fitsShape(element.shape, elementShape)) {
        throw new Error(`a list of shape [${elementShape}] cannot hold shape [${element.shape}]`);
      }
    }
    let tree = length < this.length ? cutAt(this.#tree, length) : retain(this.#tree);
    for (const [index, element] of entries) {
      const old = tree;
      tree = withTensor(old, index, element);
      release(old);
    }
    return new TensorList(this.type, length, tree, this.firstShape ?? entries[0]?.[1].shape);
  }

  /** As `with`, and as long as the entries need. */
  grown(entries: Entries, least = this.length): TensorList {
    return this.with(
      entries,
      entries.reduce((length, [index]) => Math.max(length, index + 1), least),
    );
  }

  /** `hint` helps to tell the shape of an element that was never set. */
  get(index: number, hint: PartialShape = null): Tensor {
    checkIndex(index, this.length);
    const tensor = lookUp(this.#tree, index);
    return tensor ? clone(tensor) : zeros(this.elementShape(hint), this.type.dtype);
  }

  stack(indices: readonly number[] = [...Array(this.length).keys()], hint: PartialShape = null): Tensor {
    if (indices.length === 0) return zeros([0, ...this.elementShape(hint)], this.type.dtype);
    return stack(indices.map((index) => this.get(index, hint)));
  }

  clone(): TensorList {
    return new TensorList(this.type, this.length, retain(this.#tree), this.firstShape);
  }

  dispose(): void {
    release(this.#tree);
    this.#tree = undefined;
  }

  private elementShape(hint: PartialShape): number[] {
    const known = [this.type.elementShape, hint, this.firstShape].flatMap((shape) => (shape ? [shape] : []));
    const shape = known[0]?.map((_, axis) => known.find((other) => other[axis] >= 0)?.[axis] ?? -1);
    if (!shape || shape.includes(-1)) {
      throw new Error("the shape of the list's elements is not known, and none has been set");
    }
    return shape;
  }
}

/** TensorFlow 1's form of a list, which changes in place. */
export class TensorArray implements Contents {
  static readonly description = 'a tensor array';

  constructor(public list: TensorList) {}

  write(entries: Entries): void {
    const old = this.list;
    this.list = old.grown(entries);
    old.dispose();
  }

  dispose(): void {
    this.list.dispose();
  }
}

export const arrayAt = (handle: unknown): TensorArray => Handle.open(handle, TensorArray);
