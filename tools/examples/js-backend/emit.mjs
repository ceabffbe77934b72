// The emitter: from a traced kernel to a JavaScript function. Every value is a number, and a bool is 0 or 1.

/** Brings a result back into its type, so that one rule below serves floats and integers alike. */
const NARROW = {
  float32: (code) => `Math.fround(${code})`,
  int32: (code) => `(${code}) | 0`,
  uint32: (code) => `(${code}) >>> 0`,
  bool: (code) => `(${code}) ? 1 : 0`,
};

/** From the names of an operation's operands, and the value itself, to its code. */
const OPERATIONS = {
  argument: (_, { immediate }) => `args[${immediate}]`,
  coordinate: (_, { immediate }) => `at${immediate}`,
  load: ([index], { immediate }) => `load(buffer${immediate}, ${index})`,
  read: (_, { immediate }, nameOf) => nameOf(immediate),

  add: ([a, b]) => `${a} + ${b}`,
  sub: ([a, b]) => `${a} - ${b}`,
  mul: ([a, b], { type }) => (type === 'float32' ? `${a} * ${b}` : `Math.imul(${a}, ${b})`),
  // Narrowing to an integer truncates, and makes 0 of what a division by zero gives.
  div: ([a, b]) => `${a} / ${b}`,
  rem: ([a, b]) => `${a} % ${b}`,
  // The product is exact in a double, so this acts as the fused instruction of a GPU does.
  mulAdd: ([a, b, c]) => `${a} * ${b} + ${c}`,
  mulHigh: ([a, b]) => `(${a} * (${b} >>> 16) + Math.floor((${a} * (${b} & 65535)) / 65536)) / 65536`,
  neg: ([a]) => `-${a}`,
  abs: ([a]) => `Math.abs(${a})`,
  min: ([a, b]) => `Math.min(${a}, ${b})`,
  max: ([a, b]) => `Math.max(${a}, ${b})`,
  atLeast: ([a, b]) => `${a} < ${b} ? ${b} : ${a}`,
  atMost: ([a, b]) => `${b} < ${a} ? ${b} : ${a}`,

  sqrt: ([a]) => `Math.sqrt(${a})`,
  floor: ([a]) => `Math.floor(${a})`,
  ceil: ([a]) => `Math.ceil(${a})`,
  trunc: ([a]) => `Math.trunc(${a})`,
  round: ([a]) => `Math.abs(${a} % 1) === 0.5 ? 2 * Math.round(${a} / 2) : Math.round(${a})`,
  rounded: ([a]) => a,

  shl: ([a, b]) => `${a} << ${b}`,
  shr: ([a, b], { type }) => (type === 'int32' ? `${a} >> ${b}` : `${a} >>> ${b}`),
  leadingZeros: ([a]) => `Math.clz32(${a})`,
  and: ([a, b]) => `${a} & ${b}`,
  or: ([a, b]) => `${a} | ${b}`,
  xor: ([a, b]) => `${a} ^ ${b}`,
  not: ([a], { type }) => (type === 'bool' ? `!${a}` : `~${a}`),

  eq: ([a, b]) => `${a} === ${b}`,
  ne: ([a, b]) => `${a} !== ${b}`,
  lt: ([a, b]) => `${a} < ${b}`,
  le: ([a, b]) => `${a} <= ${b}`,
  select: ([condition, a, b]) => `${condition} ? ${a} : ${b}`,
  bitcast: ([a], { type, args }) => `bits.${args[0].type}[0] = ${a}, bits.${type}[0]`,
  convert([a], { type, args }) {
    if (type === 'bool') return `${a} !== 0`;
    if (args[0].type !== 'float32') return a;
    const [least, most] = type === 'int32' ? [-(2 ** 31), 2 ** 31 - 1] : [0, 2 ** 32 - 1];
    return `Math.min(Math.max(${a}, ${least}), ${most})`;
  },
};

const word = new ArrayBuffer(4);
const bits = { float32: new Float32Array(word), int32: new Int32Array(word), uint32: new Uint32Array(word) };

/**
 * @param {import('@isotensor/kernels').KernelSource} source
 * @returns {(output: ArrayLike<number>, buffers: ArrayLike<number>[], args: readonly number[]) => void}
 */
export function compile(source) {
  const names = new Map();
  const declare = (item) => names.set(item, `v${names.size}`).get(item);
  const literal = (number) => (Object.is(number, -0) ? '(-0)' : `(${number})`);
  const nameOf = (item) => (item.op === 'constant' ? literal(item.immediate) : names.get(item));

  const block = ({ statements }) => statements.map((each) => STATEMENTS[each.kind](each)).join('\n');
  const STATEMENTS = {
    value({ value }) {
      const code = OPERATIONS[value.op](value.args.map(nameOf), value, nameOf);
      return `const ${declare(value)} = ${NARROW[value.type](`(${code})`)};`;
    },
    assign: ({ register, value }) =>
      `${names.get(register) ?? `let ${declare(register)}`} = ${nameOf(value)};`,
    when: ({ condition, body, otherwise }) =>
      `if (${nameOf(condition)}) {\n${block(body)}\n}` + (otherwise ? ` else {\n${block(otherwise)}\n}` : ''),
    loop({ counter, start, end, step, body }) {
      const i = declare(counter);
      return `for (let ${i} = ${nameOf(start)}; ${i} < ${nameOf(end)}; ${i} += ${step}) {\n${block(body)}\n}`;
    },
  };

  // The first arguments are the sizes of the grid, and the output is the grid in row-major order.
  let code = `${block(source.body)}\noutput[next++] = ${nameOf(source.result)};`;
  for (let axis = source.rank - 1; axis >= 0; axis--) {
    code = `for (let at${axis} = 0; at${axis} < args[${axis}]; at${axis}++) {\n${code}\n}`;
  }

  // JavaScript would give `undefined` and go on. A GPU may read another tensor, or fault.
  function load(buffer, index) {
    if (index >= 0 && index < buffer.length) return buffer[index];
    throw new RangeError(`The kernel ${source.name} loads element ${index} of a buffer of ${buffer.length}.`);
  }

  const buffers = source.buffers.map((_, index) => `buffer${index}`);
  const kernel = `return (output, [${buffers}], args) => {\nlet next = 0;\n${code}\n};`;
  return new Function('Math', 'bits', 'load', kernel)(Math, bits, load);
}
