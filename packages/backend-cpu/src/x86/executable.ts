// Machine code in memory that can run. It is written first and then made executable, never both at once.
import { createRequire } from 'node:module';
import type * as Koffi from 'koffi';
import type { Heap } from '../memory/heap';
import type { Code, Entry } from '../vector/target';

const [READ, READ_EXECUTE] = [1, 5];
const HUGE_PAGES = 14;
const PAGE = 4096;
/** `jmp rcx`: it goes on to the code whose address is its fourth argument. */
const SPRINGBOARD = Uint8Array.of(0xff, 0xe1);

export interface Loader {
  /** As a target's `linker`. */
  readonly linker: string;
  /**
   * Where the heap is. What it has not yet grown into becomes readable, since a load from there, by a user's kernel
   * with a wrong index, is an exception in WebAssembly but would end the process in machine code.
   */
  attach(heap: Heap): number;
  /** The code stays mapped as long as `entry` is alive. */
  load(code: Uint8Array): Code;
}

/** Throws where koffi is not installed, or where the system does not let a process make code. */
export function openLoader(): Loader {
  if (!('resize' in ArrayBuffer.prototype)) throw new Error('machine code needs resizable buffers');
  const require = createRequire(__filename);
  const koffi = require('koffi') as typeof Koffi;
  const libc = koffi.load(null);
  const [mprotect, madvise] = ['mprotect', 'madvise'].map((name) =>
    libc.func(name, 'int', ['intptr_t', 'size_t', 'int']),
  );
  const addressOf = (buffer: ArrayBufferLike): number => Number(koffi.address(Buffer.from(buffer, 0, 1)));

  // V8 maps a resizable buffer as pages of its own, and unmaps them when it is collected or its thread is
  // terminated. What we mapped ourselves would outlive a terminated thread.
  function map(code: Uint8Array): { pages: ArrayBuffer; address: number } {
    const bytes = Math.ceil(code.length / PAGE) * PAGE;
    const pages: ArrayBuffer = Reflect.construct(ArrayBuffer, [bytes, { maxByteLength: bytes }]);
    new Uint8Array(pages).set(code);
    const address = addressOf(pages);
    if (mprotect(address, bytes, READ_EXECUTE) === 0) return { pages, address };
    throw new Error(`the system does not let this process make code executable (errno ${koffi.errno()})`);
  }

  const springboard = map(SPRINGBOARD);
  const link = linkerOf(koffi, springboard.address);
  const kept = new WeakMap<Entry, object>();
  return {
    linker: `(${linkerOf})(require(${JSON.stringify(require.resolve('koffi'))}), ${springboard.address})`,
    attach({ memory, bytes, maxBytes }) {
      const address = addressOf(memory.buffer);
      if (mprotect(address + bytes, maxBytes - bytes, READ) !== 0)
        throw new Error('the heap cannot be made readable');
      // Large pages take fewer faults to fill, and fewer misses to use. A small heap does without, and a system may refuse.
      madvise(address + bytes, maxBytes - bytes, HUGE_PAGES);
      return address;
    },
    load(code) {
      const mapped = map(code);
      const bytes = new Uint8Array(Float64Array.of(mapped.address).buffer);
      const entry = link(bytes);
      kept.set(entry, [mapped, springboard]);
      return { entry, bytes };
    },
  };
}

/**
 * From the address of code to its entry. Workers are sent this as text. It binds only one function, since koffi aborts
 * the process if a thread is terminated while it binds one. A call is safe.
 */
function linkerOf(koffi: typeof Koffi, springboard: number): (bytes: Uint8Array) => Entry {
  // A thread's first call crashes unless it has loaded a library.
  koffi.load(null);
  const jump = koffi.decode(BigInt(springboard), koffi.proto('void', ['int', 'int', 'int', 'intptr_t']));
  return (bytes) => {
    const address = new Float64Array(bytes.buffer)[0];
    return (begin, end, thread) => jump(begin, end, thread, address);
  };
}
