// How buffers and shared arrays are declared, loaded from and stored to.
import type { Block, ScalarType, Value } from '@isotensor/kernels';
import type { WorkgroupSource } from '@isotensor/kernels/gpu';
import { type Rule, TYPES } from './rule';

const LANES = [0, 1, 2, 3];

/** The first letter of the name of the array that an instruction touches. */
const PREFIXES: Record<string, string | undefined> = {
  load: 'b',
  'gpu.loadQuad': 'b',
  'gpu.store': 'b',
  'gpu.atomicAdd': 'b',
  'gpu.loadShared': 's',
  'gpu.storeShared': 's',
};

const arrayOf = ({ op, immediate }: Value): string => `${PREFIXES[op]}${immediate}`;
const storedType = (type: ScalarType): string => (type === 'bool' ? 'i32' : TYPES[type]);

/** The arrays of which a single element is touched somewhere. The others can be arrays of quads. */
function scalarArrays({ statements }: Block, found = new Set<string>()): Set<string> {
  for (const statement of statements) {
    if (statement.kind === 'value') {
      const { value } = statement;
      if (PREFIXES[value.op] && !(value.args[1] ?? value).vector) found.add(arrayOf(value));
    } else if (statement.kind !== 'assign') {
      scalarArrays(statement.body, found);
      if (statement.kind === 'when' && statement.otherwise) scalarArrays(statement.otherwise, found);
    }
  }
  return found;
}

export interface Arrays {
  readonly declarations: string[];
  readonly load: Rule;
  /** These two give whole statements. */
  readonly store: Rule;
  readonly atomicAdd: Rule;
}

export function arraysOf({ body, buffers, shared }: WorkgroupSource): Arrays {
  const scalar = scalarArrays(body);
  const element = (name: string, type: ScalarType): string =>
    scalar.has(name) ? storedType(type) : `vec4<${storedType(type)}>`;
  return {
    declarations: [
      ...buffers.map(({ type, access }, slot) => {
        const mode = access === 'read' ? 'read' : 'read_write';
        const item = access === 'atomic' ? 'atomic<i32>' : element(`b${slot}`, type);
        return `@group(0) @binding(${slot + 1}) var<storage, ${mode}> b${slot}: array<${item}>;`;
      }),
      ...shared.map(({ type, size }, slot) => {
        const length = scalar.has(`s${slot}`) ? size : Math.ceil(size / 4);
        return `var<workgroup> s${slot}: array<${element(`s${slot}`, type)}, ${length}>;`;
      }),
    ],
    load([index], value) {
      const array = arrayOf(value);
      let code = `${array}[${index}]`;
      if (!scalar.has(array)) code = `${array}[${index} >> 2]`;
      else if (value.vector) code = `vec4(${LANES.map((lane) => `${array}[${index} + ${lane}]`)})`;
      return value.type === 'bool' ? `${value.vector ? 'vec4<bool>' : 'bool'}(${code})` : code;
    },
    store([index, operand], value) {
      const array = arrayOf(value);
      const { type, vector } = value.args[1];
      const stored = type === 'bool' ? `${vector ? 'vec4i' : 'i32'}(${operand})` : operand;
      if (!scalar.has(array)) return `${array}[${index} >> 2] = ${stored};`;
      if (!vector) return `${array}[${index}] = ${stored};`;
      return LANES.map((lane) => `${array}[${index} + ${lane}] = ${stored}[${lane}];`).join(' ');
    },
    atomicAdd: ([index, addend], value) => `atomicAdd(&${arrayOf(value)}[${index}], ${addend});`,
  };
}
