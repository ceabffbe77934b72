// Machine code in memory that can run. It is written first and then made executable, never both at once.
import { createRequire } from 'node:module';
import type * as Koffi from 'koffi';
import type { Heap } from '../memory/heap';
import type { Entry } from '../vector/target';

const [READ, READ_EXECUTE] = [1, 5];
const PAGE = 4096;

export interface Loader {
  /** Where koffi is, for workers to load it too. */
  readonly koffiPath: string;
  /**
   * Where the heap is. What it has not yet grown into becomes readable, since a load from there, by a user's kernel
   * with a wrong index, is an exception in WebAssembly but would end the process in machine code.
   */
  attach(heap: Heap): number;
  /** The code stays mapped as long as `entry` is alive. */
  load(code: Uint8Array): { entry: Entry; address: number };
}

/** Throws where koffi is not installed, or where the system does not let a process make code. */
export function openLoader(): Loader {
  if (!('resize' in ArrayBuffer.prototype)) throw new Error('machine code needs resizable buffers');
  const require = createRequire(__filename);
  const koffi = require('koffi') as typeof Koffi;
  const libc = koffi.load(null);
  const mprotect = libc.func('mprotect', 'int', ['intptr_t', 'size_t', 'int']);
  const prototype = koffi.proto('void', ['int', 'int', 'int']);
  const pagesOf = new WeakMap<Entry, ArrayBuffer>();

  return {
    koffiPath: require.resolve('koffi'),
    attach({ memory, bytes, maxBytes }) {
      const address = Number(koffi.address(Buffer.from(memory.buffer, 0, 1)));
      if (mprotect(address + bytes, maxBytes - bytes, READ) !== 0)
        throw new Error('the heap cannot be made readable');
      return address;
    },
    load(code) {
      // V8 maps a resizable buffer as pages of its own, and unmaps them when it is collected or its thread is
      // terminated. What we mapped ourselves would outlive a terminated thread.
      const bytes = Math.ceil(code.length / PAGE) * PAGE;
      const pages: ArrayBuffer = Reflect.construct(ArrayBuffer, [bytes, { maxByteLength: bytes }]);
      new Uint8Array(pages).set(code);
      const address = Number(koffi.address(Buffer.from(pages, 0, 1)));
      if (mprotect(address, bytes, READ_EXECUTE) !== 0)
        throw new Error(`the system does not let this process make code executable (errno ${koffi.errno()})`);
      const entry = koffi.decode(BigInt(address), prototype) as Entry;
      pagesOf.set(entry, pages);
      return { entry, address };
    },
  };
}

/** On a worker: from the address of code to its entry. It is sent as text, as the worker's own function is. */
export function linkOnWorker(
  load: (path: string) => typeof Koffi,
  koffiPath: string,
): (bytes: Uint8Array) => Entry {
  const koffi = load(koffiPath);
  // A thread's first call crashes unless it has loaded a library.
  koffi.load(null);
  const prototype = koffi.proto('void', ['int', 'int', 'int']);
  return (bytes) => koffi.decode(new BigUint64Array(bytes.buffer)[0], prototype) as Entry;
}
