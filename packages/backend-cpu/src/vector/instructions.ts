// What the CPU adds to the kernel language: memory by byte address, and moves between the lanes of vectors.
// All arithmetic is the language's own. It works on vectors as soon as one operand is one.
//
// Vector loads may run a few vectors past either end of a buffer, for which the heap leaves room. Stores never do.
import { type Bool, emit, type Int, Local, type ScalarType, type Value } from '@isotensor/kernels';

type Stored = Exclude<ScalarType, 'bool'>;

/** `offset` is a constant number of bytes, not negative, which costs no instruction. */
export function load<T extends Stored>(type: T, address: Int, offset = 0): Value<T> {
  return emit('cpu.load', type, [address], offset, false);
}

export function loadVector<T extends Stored>(type: T, address: Int, offset = 0): Value<T> {
  return emit('cpu.load', type, [address], offset, true);
}

/** One element, in every lane. */
export function loadSplat<T extends Stored>(type: T, address: Int, offset = 0): Value<T> {
  return emit('cpu.loadSplat', type, [address], offset, true);
}

/** Each lane from an address of its own. */
export function gather<T extends Stored>(type: T, addresses: Int): Value<T> {
  return emit('cpu.gather', type, [addresses], undefined, true);
}

/** Stores a scalar, or a whole vector. */
export function store(address: Int, value: Value, offset = 0): void {
  emit('cpu.store', value.type, [address, value], offset);
}

/** Stores the first `count` lanes: none if that is not positive, and all if there are fewer. */
export function storeFirst(count: Int, address: Int, value: Value, offset = 0): void {
  emit('cpu.storeFirst', value.type, [address, splat(value), count], offset);
}

/** As `storeFirst`, without its tests: `count` is above 0, and below the number of lanes. */
export function storePart(count: Int, address: Int, value: Value, offset = 0): void {
  emit('cpu.storePart', value.type, [address, splat(value), count], offset);
}

/** The bytes that a cache takes in at once. */
export const LINE = 64;

/** Asks for a line that will soon be needed. Any address will do. */
export function prefetch(address: Int, offset = 0): void {
  emit('cpu.prefetch', 'int32', [address], offset);
}

export function splat<T extends ScalarType>(value: Value<T>): Value<T> {
  return value.vector ? value : emit('cpu.splat', value.type, [value], undefined, true);
}

/** A local that holds a vector, whatever it starts as. */
export function vectorLocal<T extends ScalarType>(initial: Value<T>): Local<T> {
  return new Local(initial, true);
}

/** 0, 1, 2… */
export function laneNumbers(): Int {
  return emit('cpu.laneNumbers', 'int32', [], undefined, true);
}

export function lane<T extends Stored>(vector: Value<T>, index: number): Value<T> {
  return emit('cpu.lane', vector.type, [vector], index, false);
}

/** Picks lanes from `a` followed by `b`. */
export function shuffle<T extends ScalarType>(a: Value<T>, b: Value<T>, picks: readonly number[]): Value<T> {
  return emit('cpu.shuffle', a.type, [a, b], picks, true);
}

export function anyLane(mask: Bool): Bool {
  return mask.vector ? emit('cpu.anyLane', 'bool', [mask], undefined, false) : mask;
}

/** The address of an element. */
export function elementAt(base: Int, index: Int): Int {
  return base.add(index.shl(2));
}
