// TensorBoard's files: a run of checksummed records, each an Event in protobuf's binary form.
import { appendFileSync, mkdirSync } from 'node:fs';
import { hostname } from 'node:os';
import { join, resolve } from 'node:path';
import { maskedCrc32c } from '@isotensor/models/internal';

const WIRE_TYPES = { varint: 0, fixed64: 1, delimited: 2, fixed32: 5 };

function varint(value: number): number[] {
  const bytes: number[] = [];
  let rest = BigInt.asUintN(64, BigInt(value));
  for (; rest > 127n; rest >>= 7n) bytes.push(Number(rest & 127n) | 128);
  return [...bytes, Number(rest)];
}

function tagged(number: number, type: keyof typeof WIRE_TYPES, ...parts: Uint8Array[]): Uint8Array {
  return Buffer.concat([Uint8Array.from(varint(8 * number + WIRE_TYPES[type])), ...parts]);
}

function delimited(number: number, bytes: Uint8Array): Uint8Array {
  return tagged(number, 'delimited', Uint8Array.from(varint(bytes.length)), bytes);
}

const bytesOf = ({ buffer }: Float32Array | Float64Array | Uint32Array | BigUint64Array): Uint8Array =>
  new Uint8Array(buffer);

/** The fields of a message, each by its number. */
export const field = {
  int: (number: number, value: number) => tagged(number, 'varint', Uint8Array.from(varint(value))),
  float: (number: number, value: number) => tagged(number, 'fixed32', bytesOf(Float32Array.of(value))),
  double: (number: number, value: number) => tagged(number, 'fixed64', bytesOf(Float64Array.of(value))),
  doubles: (number: number, values: number[]) => delimited(number, bytesOf(Float64Array.from(values))),
  text: (number: number, text: string) => delimited(number, Buffer.from(text)),
  message: (number: number, ...fields: Uint8Array[]) => delimited(number, Buffer.concat(fields)),
};

const EVENT = { wallTime: 1, step: 2, fileVersion: 3, summary: 5 };
const SUMMARY = { value: 1 };

/** Each event is written at once, so that a process which ends loses none. */
export class EventFile {
  readonly path: string;

  constructor(folder: string, suffix: string) {
    mkdirSync(folder, { recursive: true });
    const name = ['events.out.tfevents', Math.floor(Date.now() / 1000), hostname(), process.pid].join('.');
    this.path = join(resolve(folder), name + suffix);
    this.append(field.text(EVENT.fileVersion, 'brain.Event:2'));
  }

  /** @param value the fields of one Summary.Value. */
  addSummary(step: number, ...value: Uint8Array[]): void {
    if (!Number.isFinite(step)) throw new Error(`the step of a summary must be a number, but is ${step}`);
    const summary = field.message(EVENT.summary, field.message(SUMMARY.value, ...value));
    this.append(field.int(EVENT.step, Math.trunc(step)), summary);
  }

  private append(...fields: Uint8Array[]): void {
    const event = Buffer.concat([field.double(EVENT.wallTime, Date.now() / 1000), ...fields]);
    const parts = [bytesOf(BigUint64Array.of(BigInt(event.length))), event];
    const checked = parts.flatMap((part) => [part, bytesOf(Uint32Array.of(maskedCrc32c(part)))]);
    appendFileSync(this.path, Buffer.concat(checked));
  }
}
