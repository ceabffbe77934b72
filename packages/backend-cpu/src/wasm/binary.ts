// The binary format of WebAssembly, as far as a module with one function needs it.

/** Bytes, nested freely. They are flattened once, at the end. */
export type Bytes = number | readonly Bytes[];

export const TYPE = { i32: 0x7f, f32: 0x7d, v128: 0x7b } as const;

export function flatten(bytes: Bytes, into: number[] = []): number[] {
  if (typeof bytes === 'number') into.push(bytes);
  else for (let i = 0; i < bytes.length; i++) flatten(bytes[i], into);
  return into;
}

/** Unsigned LEB128. */
export function unsigned(value: number): Bytes {
  return value < 0x80 ? value : [(value & 0x7f) | 0x80, unsigned(value >>> 7)];
}

/** Signed LEB128. */
export function signed(value: number): Bytes {
  return value >= -64 && value < 64 ? value & 0x7f : [(value & 0x7f) | 0x80, signed(value >> 7)];
}

export function bytesOf(values: Float32Array | Int32Array): Bytes {
  return [...new Uint8Array(values.buffer)];
}

function sized(bytes: Bytes): Bytes {
  const flat = flatten(bytes);
  return [unsigned(flat.length), flat];
}

function text(name: string): Bytes {
  return sized([...new TextEncoder().encode(name)]);
}

export interface FunctionCode {
  /** Shows in profiles. */
  readonly name: string;
  /** The types of the locals that follow the three int32 parameters. */
  readonly locals: readonly number[];
  readonly body: Bytes;
}

/** A module that imports `env.memory`, has one mutable global, and exports the function as `run`. */
export function encodeModule(
  { name, locals, body }: FunctionCode,
  sharedMemory: boolean,
): Uint8Array<ArrayBuffer> {
  const limits = [sharedMemory ? 0x03 : 0x01, 1, unsigned(65_536)];
  const declarations = [unsigned(locals.length), locals.map((type) => [1, type])];
  const sections: [id: number, content: Bytes][] = [
    [1, [1, 0x60, 3, TYPE.i32, TYPE.i32, TYPE.i32, 0]],
    [2, [1, text('env'), text('memory'), 0x02, limits]],
    [3, [1, 0]],
    [6, [1, TYPE.i32, 1, 0x41, 0, 0x0b]],
    [7, [1, text('run'), 0x00, 0]],
    [10, [1, sized([declarations, body, 0x0b])]],
    [0, [text('name'), 1, sized([1, 0, text(name)])]],
  ];
  const header = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
  return new Uint8Array(flatten([header, sections.map(([id, content]) => [id, sized(content)])]));
}
