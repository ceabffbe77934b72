import { clone, type DataType, keep, stack, type Tensor, zeros } from '@isotensor/core';
import { Resource } from '@isotensor/graph';

/** Each change copies the list of references, so a longer one would be too slow to use. */
const MAX_LENGTH = 2 ** 24;

/** A tensor, and the count of the lists that hold it. */
interface Cell {
  readonly tensor: Tensor;
  users: number;
}

type Cells = readonly (Cell | undefined)[];

/** A shape with -1 for an unknown size, or `null` for an unknown rank. */
export type PartialShape = readonly number[] | null;

export interface ListType {
  readonly dtype: DataType;
  readonly elementShape: PartialShape;
  /** How long it may grow. */
  readonly maxLength: number;
}

/** A list of tensors that never changes: a change gives a new list, which shares the other elements. */
export class TensorList extends Resource {
  // Private to JavaScript too, so that no scope searches the cells for tensors.
  #contents: { readonly cells: Cells; handles: number } | undefined;

  private constructor(
    readonly type: ListType,
    contents: { readonly cells: Cells; handles: number },
  ) {
    super();
    this.#contents = contents;
    if (contents.handles++ === 0) for (const cell of contents.cells) if (cell) cell.users++;
  }

  /** Elements that have not been set read as zeros. */
  static of(
    type: ListType,
    length: number,
    entries: readonly (readonly [number, Tensor])[] = [],
  ): TensorList {
    return TensorList.changed(type, [], length, entries);
  }

  /** Checks that an op's input is a list. */
  static from(value: unknown): TensorList {
    if (value instanceof TensorList) return value;
    throw new Error('expected a list of tensors, but found a tensor');
  }

  private static changed(
    type: ListType,
    old: Cells,
    length: number,
    entries: readonly (readonly [number, Tensor])[],
  ): TensorList {
    const longest = Math.min(type.maxLength, MAX_LENGTH);
    if (!(length >= 0 && length <= longest))
      throw new Error(`this list holds from 0 to ${longest} tensors, not ${length}`);
    for (const [index, { dtype }] of entries) {
      checkIndex(index, length);
      if (dtype !== type.dtype) throw new Error(`a list of ${type.dtype} cannot hold ${dtype}`);
    }
    const cells = old.slice(0, length);
    cells.length = length;
    for (const [index, tensor] of new Map(entries)) cells[index] = { tensor: keep(clone(tensor)), users: 0 };
    return new TensorList(type, { cells, handles: 0 });
  }

  get length(): number {
    return this.cells.length;
  }

  with(entries: readonly (readonly [number, Tensor])[], length = this.length): TensorList {
    return TensorList.changed(this.type, this.cells, length, entries);
  }

  /** `hint` helps to tell the shape of an element that was never set. */
  get(index: number, hint: PartialShape = null): Tensor {
    checkIndex(index, this.length);
    const tensor = this.cells[index]?.tensor;
    return tensor ? clone(tensor) : zeros(this.elementShape(hint), this.type.dtype);
  }

  stack(indices: readonly number[] = [...this.cells.keys()], hint: PartialShape = null): Tensor {
    if (indices.length === 0) return zeros([0, ...this.elementShape(hint)], this.type.dtype);
    return stack(indices.map((index) => this.get(index, hint)));
  }

  clone(): TensorList {
    return new TensorList(this.type, this.contents);
  }

  dispose(): void {
    const contents = this.#contents;
    this.#contents = undefined;
    if (!contents || --contents.handles > 0) return;
    for (const cell of contents.cells) if (cell && --cell.users === 0) cell.tensor.dispose();
  }

  private get contents(): { readonly cells: Cells; handles: number } {
    if (!this.#contents) throw new Error('the list is disposed');
    return this.#contents;
  }

  private get cells(): Cells {
    return this.contents.cells;
  }

  private elementShape(hint: PartialShape): number[] {
    const candidates = [this.type.elementShape, hint, this.cells.find(Boolean)?.tensor.shape];
    const shape = candidates.find((candidate) => candidate?.every((size) => size >= 0));
    if (!shape) throw new Error("the shape of the list's elements is not known, and none has been set");
    return [...shape];
  }
}

function checkIndex(index: number, length: number): void {
  if (!(index >= 0 && index < length))
    throw new Error(`index ${index} is outside a list of ${length} tensors`);
}
