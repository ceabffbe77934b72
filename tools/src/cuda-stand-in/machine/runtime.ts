// The routines that every kernel calls. They are compiled once, so they are hot when a new kernel is not.
import {
  branchIf,
  call,
  type Code,
  f32,
  f64,
  get,
  i32,
  i64,
  leave,
  loop,
  select,
  set,
  when,
} from '../wasm/code';
import { compileModule, type Procedure, type Signature } from '../wasm/module';
import * as at from './layout';

/** What went wrong, as the routines tell the host. */
export const faults = {
  global: 0,
  shared: 1,
  local: 2,
  readAfterWrite: 3,
  writeAfterRead: 4,
  writeAfterWrite: 5,
};

/** Throws. For a race, `detail` is the other thread's stamp, and otherwise the size of the access. */
export type ReportFault = (fault: number, address: bigint, detail: number, line: number) => void;

const approximations = {
  ex2: (x: number) => 2 ** x,
  lg2: Math.log2,
  sin: Math.sin,
  cos: Math.cos,
};

const hostImports: Signature[] = [
  { name: 'fault', takes: ['i32', 'i64', 'i32', 'i32'] },
  ...Object.keys(approximations).map((name): Signature => ({ name, takes: ['f32'], gives: 'f32' })),
];

const locals = Array.from({ length: 8 }, (_, index) => ({ index }));
const word = (address: number): Code => i32.load(i32.of(0), address);
const misaligned = (offset: Code, size: Code): Code => i32.and(offset, i32.sub(size, i32.of(1)));
const fail = (fault: number, address: Code, detail: Code, line: Code): Code =>
  call(0, i32.of(fault), address, detail, line);

/** Whether `size` bytes at `offset` do not fit in `length`. No sum here can overflow unnoticed. */
const overruns = (offset: Code, size: Code, length: Code): Code =>
  i32.or(i32.geU(offset, length), i32.gtU(i32.add(offset, size), length));

function locateGlobal(): Procedure {
  const [address, size, line] = locals.map(get);
  const [row, offset] = locals.slice(3);
  const refuse = fail(faults.global, address, size, line);
  const body = [
    set(row, i32.sub(i32.wrap(i64.shrU(address, i64.of(32))), i32.of(at.FIRST_ALLOCATION))),
    when(i32.geU(get(row), i32.of(at.ALLOCATION_COUNT)), refuse),
    set(row, i32.shl(get(row), i32.of(3))),
    set(offset, i32.wrap(address)),
    when(
      i32.or(
        misaligned(get(offset), size),
        overruns(get(offset), size, i32.load(get(row), at.ALLOCATIONS + 4)),
      ),
      refuse,
    ),
    i32.add(i32.load(get(row), at.ALLOCATIONS), get(offset)),
  ];
  return { name: 'global', takes: ['i64', 'i32', 'i32'], gives: 'i32', locals: ['i32', 'i32'], body };
}

/** Takes an address, a size and a line. `check` may look at the place that it finds, in the fifth local. */
function locateVariable(name: string, space: 'shared' | 'local', check: Code = []): Procedure {
  const [address, size, line] = locals.map(get);
  const [row, place] = locals.slice(3);
  const column = (index: number): Code => i32.load(get(row), at.WINDOWS[space] + 4 * index);
  const body = [
    set(row, i32.mul(i32.shrU(address, i32.of(at.WINDOW_SHIFT)), i32.of(at.WINDOW_ROW))),
    set(place, i32.and(address, i32.of(2 ** at.WINDOW_SHIFT - 1))),
    when(
      i32.or(misaligned(i32.or(get(place), column(2)), size), i32.gtU(i32.add(get(place), size), column(1))),
      fail(faults[space], i64.extendU(address), size, line),
    ),
    set(place, i32.add(get(place), column(0))),
    check,
    get(place),
  ];
  return { name, takes: ['i32', 'i32', 'i32'], gives: 'i32', locals: Array(5).fill('i32'), body };
}

// Two bits of a reader's stamp say that it was not alone.
const SEVERAL_LANES = 0x400;
const SEVERAL_WARPS = 0x800;
const WARP_BITS = SEVERAL_WARPS | (at.THREAD_BITS & ~31);

/** Finds a shared address, and fails if another thread has touched it with no barrier between. */
function locateShared(name: string, access: 'read' | 'write' | 'update'): Procedure {
  const [address, size, line, , place] = locals.map(get);
  const [cursor, other, stamp] = locals.slice(5);
  const differs = (bits: number): Code => i32.and(i32.xor(get(other), get(stamp)), i32.of(bits));
  const ifConcurrent = (stamps: number, action: Code): Code => [
    set(other, i32.load(get(cursor), stamps)),
    when(
      i32.geU(get(other), word(at.BARRIER_CLOCK)),
      when(
        i32.or(
          differs(WARP_BITS),
          select(i32.geU(get(other), word(at.CLOCK)), differs(at.TICK - 1), i32.of(0)),
        ),
        action,
      ),
    ),
  ];
  const race = (stamps: number, fault: number): Code =>
    ifConcurrent(stamps, fail(fault, i64.extendU(address), get(other), line));
  const mark = (stamps: number, company: Code): Code =>
    i32.store(get(cursor), i32.or(get(stamp), company), stamps);
  const company = select(differs(WARP_BITS), i32.of(SEVERAL_WARPS), i32.of(SEVERAL_LANES));
  const overwrite = [race(at.LAST_WRITE, faults.writeAfterWrite), race(at.LAST_READ, faults.writeAfterRead)];
  const eachWord = {
    read: [
      race(at.LAST_WRITE, faults.readAfterWrite),
      set(locals[3], i32.of(0)),
      ifConcurrent(at.LAST_READ, set(locals[3], company)),
      mark(at.LAST_READ, get(locals[3])),
    ],
    write: [overwrite, mark(at.LAST_WRITE, i32.of(0))],
    // Atomics leave no stamp, as they do not race with each other.
    update: overwrite,
  }[access];
  return locateVariable(
    name,
    'shared',
    when(
      // Stamps are kept by the word, and different bytes of a word do not race.
      i32.geU(size, i32.of(4)),
      set(stamp, word(at.STAMP)),
      set(cursor, place),
      loop(
        eachWord,
        set(cursor, i32.add(get(cursor), i32.of(4))),
        branchIf(i32.ltU(get(cursor), i32.add(place, size)), 0),
      ),
    ),
  );
}

/**
 * The product is exact in float64. Rounding the sum twice errs only when the first rounding lands halfway between
 * two float32s; then the sum is moved one step towards the exact value, which Knuth's two-sum gives.
 */
function fusedMultiplyAdd(): Procedure {
  const [a, b, c] = locals.map((local) => f64.promote(get(local)));
  const [product, sum, part, error] = locals.slice(3);
  const bits = i64.bitsOf(get(sum));
  const outwards = i32.eq(f64.gt(get(error), f64.of(0)), f64.gt(get(sum), f64.of(0)));
  const body = [
    set(product, f64.mul(a, b)),
    set(sum, f64.add(get(product), c)),
    when(i32.shl(i32.wrap(bits), i32.of(4)), leave(f32.demote(get(sum)))),
    set(part, f64.sub(get(sum), get(product))),
    set(error, f64.add(f64.sub(get(product), f64.sub(get(sum), get(part))), f64.sub(c, get(part)))),
    when(
      f64.gt(f64.abs(get(error)), f64.of(0)),
      set(sum, f64.fromBits(i64.add(bits, select(outwards, i64.of(1), i64.of(-1))))),
    ),
    f32.demote(get(sum)),
  ];
  return { name: 'fma', takes: ['f32', 'f32', 'f32'], gives: 'f32', locals: Array(4).fill('f64'), body };
}

const procedures = [
  locateGlobal(),
  locateVariable('local', 'local'),
  locateShared('sharedRead', 'read'),
  locateShared('sharedWrite', 'write'),
  locateShared('sharedUpdate', 'update'),
  fusedMultiplyAdd(),
];

/** What a kernel's module imports, in order. */
export const routines: readonly Signature[] = [...hostImports.slice(1), ...procedures];
const indices = new Map(routines.map(({ name }, index) => [name, index]));

export function callRoutine(name: string, ...operands: Code[]): Code {
  const index = indices.get(name);
  if (index === undefined) throw new Error(`There is no routine called ${name}.`);
  return call(index, ...operands);
}

/** The imports of the kernels that run on this memory. */
export function linkRuntime(memory: WebAssembly.Memory, fault: ReportFault): WebAssembly.Imports {
  const env = { memory, fault, ...approximations };
  const { exports } = new WebAssembly.Instance(compileModule(hostImports, procedures), { env });
  return { env: { ...env, ...exports } };
}
