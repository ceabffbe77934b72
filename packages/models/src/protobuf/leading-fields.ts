import { BinaryReader, WireType } from '@bufbuild/protobuf/wire';

export interface WireField {
  readonly number: number;
  /** The content of a string, of bytes or of a message. `undefined` for a number. */
  readonly bytes: Uint8Array | undefined;
}

/**
 * The first fields of a binary message, for telling formats apart. It stops at damage and never throws, and a
 * field that is cut short has the bytes that are there.
 */
export function leadingFields(message: Uint8Array | undefined, count = 4): WireField[] {
  const fields: WireField[] = [];
  if (!message) return fields;
  const reader = new BinaryReader(message);
  try {
    while (fields.length < count && reader.pos < reader.len) {
      const [number, wireType] = reader.tag();
      if (wireType === WireType.StartGroup) break;
      if (wireType === WireType.LengthDelimited) {
        const end = reader.uint32() + reader.pos;
        fields.push({ number, bytes: message.subarray(reader.pos, end) });
        reader.pos = end;
      } else {
        reader.skip(wireType);
        fields.push({ number, bytes: undefined });
      }
    }
  } catch {
    // The fields before the damage are the answer.
  }
  return fields;
}
