import { Cursor } from '../files/cursor';

export interface WireField {
  readonly number: number;
  /** The content of a string, of bytes or of a message. `undefined` for a number. */
  readonly bytes: Uint8Array | undefined;
}

const WIRE_TYPES = { varint: 0, fixed64: 1, delimited: 2, fixed32: 5 };

/**
 * The first fields of a binary message, for telling formats apart. It stops at damage and never throws, and a
 * field that is cut short has the bytes that are there.
 */
export function leadingFields(message: Uint8Array | undefined, count = 4): WireField[] {
  const fields: WireField[] = [];
  if (!message) return fields;
  const cursor = new Cursor(message);
  try {
    while (fields.length < count && !cursor.isAtEnd) {
      const tag = cursor.varint();
      const [number, type] = [Math.floor(tag / 8), tag % 8];
      if (number === 0 || !Object.values(WIRE_TYPES).includes(type)) break;
      let bytes: Uint8Array | undefined;
      if (type === WIRE_TYPES.delimited) {
        const length = cursor.varint();
        bytes = cursor.take(Math.min(length, message.length - cursor.position));
      } else if (type === WIRE_TYPES.varint) while (cursor.unsigned(1) >= 128);
      else cursor.take(type === WIRE_TYPES.fixed64 ? 8 : 4);
      fields.push({ number, bytes });
    }
  } catch {
    // The fields before the damage are the answer.
  }
  return fields;
}
