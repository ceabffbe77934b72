// The library trusts lengths and wire types, and builds all that a file asks for. So a file is walked first.
import { type DescField, type DescMessage, ScalarType } from '@bufbuild/protobuf';
import { BinaryReader, WireType } from '@bufbuild/protobuf/wire';

/** How deep messages may lie within each other. It is the limit of Google's own parsers. */
export const MAX_NESTING = 100;

/** Two bytes can stand for an object of a hundred, and running out of heap would end the process. */
const MAX_HEAP_BYTES = 2 ** 30;
const HEAP_BYTES = { message: 160, view: 96, bigint: 32, number: 8 };

/** What a field number stands for. */
interface Slot {
  readonly wireType: WireType;
  readonly heapBytes: number;
  /** For a list of numbers, the fewest bytes that one takes when they are packed. */
  readonly packedBytes?: number;
  readonly inner?: Layout;
}

type Layout = Map<number, Slot>;

function scalarSlot(type: ScalarType | undefined, isList: boolean): Slot {
  const number = (wireType: WireType, bytes: number, heapBytes = HEAP_BYTES.number): Slot => ({
    wireType,
    heapBytes,
    packedBytes: isList ? bytes : undefined,
  });
  if (type === ScalarType.STRING) return { wireType: WireType.LengthDelimited, heapBytes: HEAP_BYTES.bigint };
  if (type === ScalarType.BYTES) return { wireType: WireType.LengthDelimited, heapBytes: HEAP_BYTES.view };
  if (type === ScalarType.DOUBLE) return number(WireType.Bit64, 8);
  if (type === ScalarType.FLOAT || type === ScalarType.FIXED32) return number(WireType.Bit32, 4);
  const isLong = type === ScalarType.INT64 || type === ScalarType.UINT64;
  return number(WireType.Varint, 1, isLong ? HEAP_BYTES.bigint : HEAP_BYTES.number);
}

function slotOf({ fieldKind, message, scalar }: DescField): Slot {
  const nested = (inner: Layout, heapBytes: number): Slot => ({
    wireType: WireType.LengthDelimited,
    heapBytes,
    inner,
  });
  const value = message
    ? nested(layoutOf(message), HEAP_BYTES.message)
    : scalarSlot(scalar, fieldKind === 'list');
  if (fieldKind !== 'map') return value;
  const entry: Layout = new Map().set(1, scalarSlot(ScalarType.STRING, false)).set(2, value);
  return nested(entry, HEAP_BYTES.bigint);
}

const layouts = new WeakMap<DescMessage, Layout>();

function layoutOf(schema: DescMessage): Layout {
  let layout = layouts.get(schema);
  if (!layout) {
    layouts.set(schema, (layout = new Map()));
    for (const field of schema.fields) layout.set(field.number, slotOf(field));
  }
  return layout;
}

export class TooLarge extends Error {}

/** Throws unless each field has its wire type and lies within its message, and all of them fit in memory. */
export function checkWire(schema: DescMessage, bytes: Uint8Array): void {
  const reader = new BinaryReader(bytes);
  let heapBytes = 0;
  const walk = (layout: Layout, end: number, depth: number): void => {
    if (depth > MAX_NESTING) throw new TooLarge(`its messages are nested more than ${MAX_NESTING} deep`);
    while (reader.pos < end) {
      const start = reader.pos;
      const [number, wireType] = reader.tag();
      const slot = layout.get(number);
      const hasLength = wireType === WireType.LengthDelimited;
      if (slot && wireType !== slot.wireType && !(hasLength && slot.packedBytes)) {
        throw new Error(`the field at byte ${start} is of the wrong type`);
      }
      const length = hasLength ? reader.uint32() : (reader.skip(wireType, number), 0);
      const next = reader.pos + length;
      if (next > end) throw new Error(`the field at byte ${start} ends at ${next}, past the end at ${end}`);
      if (slot) heapBytes += slot.heapBytes * (hasLength && slot.packedBytes ? length / slot.packedBytes : 1);
      if (heapBytes > MAX_HEAP_BYTES) throw new TooLarge('its messages would take more than 1 GiB of memory');
      if (slot?.inner) walk(slot.inner, next, depth + 1);
      reader.pos = next;
    }
  };
  walk(layoutOf(schema), bytes.length, 1);
}
