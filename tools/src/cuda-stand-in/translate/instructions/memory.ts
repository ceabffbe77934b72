import { PARAMETERS } from '../../machine/layout';
import { callRoutine } from '../../machine/runtime';
import type { Operand } from '../../ptx/syntax';
import { type Code, f32, get, i32, i64, load, select, set, store } from '../../wasm/code';
import { bitsIn, fixed, type Operands } from '../operands';
import { holderOf } from '../symbols';
import { flush } from './float';
import type { Form } from './form';
import { extreme, integersOf, widen } from './integer';

export const holders = { i32, i64, f32 };

const narrowLoads: Record<string, number> = { s8: 0x2c, u8: 0x2d, b8: 0x2d, s16: 0x2e, u16: 0x2f, b16: 0x2f };
const narrowStores: Record<number, number> = { 8: 0x3a, 16: 0x3b };

type Access = 'Read' | 'Write' | 'Update';

function locateParameter(o: Operands, name: string, offset: number, bytes: number): Code {
  const parameter = o.variable(name);
  if (parameter?.space !== 'param') o.fail(`${name} is not a parameter`);
  if (offset < 0 || offset + bytes > (parameter.bytes ?? 0)) o.fail(`reads outside ${name}`);
  if (offset % bytes || parameter.alignment % bytes) o.fail(`misaligned read of ${name}`);
  return i32.of(PARAMETERS + parameter.address + offset);
}

/** Code that checks an access, and gives its place in the WebAssembly memory. */
function locate(o: Operands, space: string, operand: Operand, bytes: number, access: Access): Code {
  if (operand.kind !== 'address') o.fail('needs an address in brackets');
  const { base, offset } = operand;
  if (bytes > 16) o.fail('a vector has at most 128 bits');
  if (offset !== (offset | 0)) o.fail('an offset must fit in 32 signed bits');
  if (space === 'param') return locateParameter(o, base, offset, bytes);
  const variable = o.variable(base);
  if (variable && variable.space !== space) o.fail(`${base} is in .${variable.space}`);
  const register: Operand = { kind: 'name', name: base, negated: false };
  if (space === 'global' || !space)
    return callRoutine('global', i64.add(o.read(register, 'u64'), i64.of(offset)), i32.of(bytes), o.line);

  const start = o.widthOf(register) === 64 ? i32.wrap(o.read(register, 'u64')) : o.readAny(register, 'u32');
  const checked = [i32.add(start, i32.of(offset)), i32.of(bytes), o.line];
  if (space === 'shared') return callRoutine(`shared${access}`, checked);
  return i32.add(get(fixed.frame), callRoutine('local', checked));
}

/** The type of the register that an integer is loaded to or stored from, which may be wider than it. */
function registerType(o: Operands, operand: Operand, type: string): string {
  const width = o.widthOf(operand) ?? 0;
  return type !== 'f32' && width > bitsIn(type) ? `${type[0]}${width}` : type;
}

function loadValues(o: Operands, space: string, vector: string, type: string): Code {
  const [results, address] = o.take(2);
  const parts = o.parts(results, Number(vector || 1));
  const bytes = bitsIn(type) / 8;
  const loadOne = bytes < 4 ? load(narrowLoads[type]) : holders[holderOf(type)].load;
  return [
    set(fixed.place, locate(o, space, address, bytes * parts.length, 'Read')),
    parts.map((part, index) => {
      const value = loadOne(get(fixed.place), index * bytes);
      const held = registerType(o, part, type);
      return o.write(part, held, holderOf(held) === holderOf(type) ? value : widen(type, value));
    }),
  ];
}

function storeValues(o: Operands, space: string, vector: string, type: string): Code {
  const [address, sources] = o.take(2);
  const parts = o.parts(sources, Number(vector || 1));
  const bytes = bitsIn(type) / 8;
  const storeOne = bytes < 4 ? store(narrowStores[bitsIn(type)]) : holders[holderOf(type)].store;
  return [
    set(fixed.place, locate(o, space, address, bytes * parts.length, 'Write')),
    parts.map((part, index) => {
      const held = registerType(o, part, type);
      const value = o.read(part, held);
      return storeOne(
        get(fixed.place),
        holderOf(held) === holderOf(type) ? value : i32.wrap(value),
        index * bytes,
      );
    }),
  ];
}

function updated(space: string, name: string, type: string, old: Code, [b, c]: Code[]): Code {
  const int = integersOf(type);
  // In global memory, and there alone, the atomic sum of floats flushes subnormal numbers.
  if (type === 'f32') return space === 'shared' ? f32.add(old, b) : flush(f32.add(flush(old), flush(b)));
  if (name === 'add' || name === 'and' || name === 'or' || name === 'xor') return int[name](old, b);
  if (name === 'cas') return select(int.eq(old, b), c, old);
  return name === 'exch' ? b : extreme(name, type, old, b);
}

// Threads take turns, so every read followed by a write is atomic.
function atomic(o: Operands, opcode: string, space: string, name: string, type: string): Code {
  const returns = opcode === 'atom';
  const operands = o.take((name === 'cas' ? 3 : 2) + Number(returns));
  const [address, ...sources] = operands.slice(Number(returns));
  const holder = holderOf(type);
  const [place, old] = [get(fixed.place), holders[holder].load(get(fixed.place))];
  const values = sources.map((source) => o.read(source, type));
  const update = holders[holder].store(place, updated(space, name, type, old, values));
  return [
    set(fixed.place, locate(o, space, address, bitsIn(type) / 8, 'Update')),
    // The old value waits on the stack.
    returns ? o.write(operands[0], type, [old, update]) : update,
  ];
}

const DATA = String.raw`(?:\.v([24]))?\.([bsu](?:8|16|32|64)|f32)$`;
const ORDER = String.raw`(?:\.relaxed)?(?:\.cta|\.gpu|\.sys)?(?:\.(global|shared))?`;

export const memoryForms: readonly Form[] = [
  [RegExp(String.raw`^ld(?:\.(param|global|shared|local))?${DATA}`), loadValues],
  [RegExp(String.raw`^ld\.(global)(?:\.ca|\.cg|\.cs)?(?:\.nc)?${DATA}`), loadValues],
  [RegExp(String.raw`^ld\.volatile\.(global|shared)${DATA}`), loadValues],
  [RegExp(String.raw`^st(?:\.(global|shared|local))?${DATA}`), storeValues],
  [RegExp(String.raw`^st\.(global)(?:\.wb|\.cg|\.cs|\.wt)${DATA}`), storeValues],
  [RegExp(String.raw`^st\.volatile\.(global|shared)${DATA}`), storeValues],
  [RegExp(String.raw`^(atom|red)${ORDER}\.(add)\.([su]32|u64|f32)$`), atomic],
  [RegExp(String.raw`^(atom|red)${ORDER}\.(min|max)\.([su](?:32|64))$`), atomic],
  [RegExp(String.raw`^(atom|red)${ORDER}\.(and|or|xor)\.(b32|b64)$`), atomic],
  [RegExp(String.raw`^(atom)${ORDER}\.(exch|cas)\.(b32|b64)$`), atomic],
];
