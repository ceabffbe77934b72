import { type Entry, type Operand, PtxError, type PtxModule, type Statement, type Variable } from './syntax';
import { Tokens } from './tokens';

const NAME = /^(?:[a-zA-Z][\w$]*|[_$%][\w$]+)$/;
const OPERAND_NAME = /^(?:[a-zA-Z][\w$]*|[_$%][\w$]+(?:\.[xyz])?)$/;
const INTEGER = /^(?:0[xX][\da-fA-F]+|0[bB][01]+|0[0-7]*|[1-9]\d*)U?$/;
const TUNING = /^\.(?:maxntid|reqntid|minnctapersm|maxnreg)$/;

const floatBits = (value: number): number => new Int32Array(Float32Array.of(value).buffer)[0];

function integer(tokens: Tokens): bigint {
  const sign = tokens.accept('-') ? -1n : 1n;
  const digits = tokens.take(INTEGER, 'an integer').replace('U', '');
  return sign * BigInt(/^0\d/.test(digits) ? `0o${digits}` : digits);
}

const count = (tokens: Tokens): number => Number(integer(tokens));

function constant(tokens: Tokens): Operand {
  const negative = tokens.peek() === '-';
  const text = tokens.peek(negative ? 1 : 0);
  if (INTEGER.test(text)) return { kind: 'integer', value: integer(tokens) };
  if (!negative && /^0[fF]/.test(text)) {
    const digits = tokens.take(/^0[fF][\da-fA-F]{8}$/, 'a float of eight hexadecimal digits').slice(2);
    return { kind: 'float', bits: parseInt(digits, 16) | 0 };
  }
  tokens.accept('-');
  const magnitude = Number(tokens.take(/^\d+\./, 'a number'));
  return { kind: 'float', bits: floatBits(negative ? -magnitude : magnitude) };
}

function named(tokens: Tokens): Operand {
  const negated = tokens.accept('!');
  return { kind: 'name', name: tokens.take(OPERAND_NAME, 'an operand'), negated };
}

function operand(tokens: Tokens): Operand {
  if (tokens.accept('[')) {
    const base = tokens.take(NAME, 'a register or a variable');
    const offset = tokens.accept('+') ? count(tokens) : 0;
    tokens.expect(']');
    return { kind: 'address', base, offset };
  }
  if (tokens.accept('{')) {
    const parts = tokens.list(() => operand(tokens));
    tokens.expect('}');
    return { kind: 'vector', parts };
  }
  if (/^[-\d]/.test(tokens.peek())) return constant(tokens);
  const first = named(tokens);
  return tokens.accept('|') ? { kind: 'pair', parts: [first, named(tokens)] } : first;
}

function variable(tokens: Tokens, space: Variable['space'], dynamic = false): Variable {
  const { line } = tokens;
  tokens.expect(`.${space}`);
  const stated = tokens.accept('.align') ? count(tokens) : undefined;
  const width = Number(tokens.take(/^\.(?:[bus](?:8|16|32|64)|f32)$/, 'a type').slice(2)) / 8;
  if (space === 'param' && tokens.accept('.ptr')) {
    tokens.accept('.global');
    if (tokens.accept('.align')) count(tokens);
  }
  const name = tokens.take(NAME, 'a name');
  let bytes: number | undefined = width;
  if (tokens.accept('[')) {
    bytes = dynamic ? undefined : width * count(tokens);
    tokens.expect(']');
  }
  if (bytes !== undefined && bytes <= 0) throw new PtxError(line, `${name} has no elements`);
  return { kind: 'variable', space, name, alignment: stated ?? width, bytes, line };
}

/** What stands before a semicolon. */
function statements(tokens: Tokens): Statement[] {
  const { line } = tokens;
  if (tokens.accept('.reg')) {
    const type = tokens.take(/^\.(?:pred|[bus](?:16|32|64)|f32)$/, 'a type of register').slice(1);
    return tokens.list(() => {
      const name = tokens.take(NAME, 'a name');
      const many = tokens.accept('<') ? count(tokens) : undefined;
      if (many !== undefined) tokens.expect('>');
      return { kind: 'registers', type, name, count: many, line };
    });
  }
  if (tokens.peek() === '.shared') return [variable(tokens, 'shared')];
  if (tokens.peek() === '.local') return [variable(tokens, 'local')];
  if (tokens.accept('.pragma')) {
    tokens.expect('"nounroll"');
    return [];
  }
  const guard = tokens.accept('@') ? named(tokens) : undefined;
  const mnemonic = tokens.take(/^[a-z]/, 'an instruction');
  const operands = tokens.peek() === ';' ? [] : tokens.list(() => operand(tokens));
  return [{ kind: 'instruction', mnemonic, guard, operands, line }];
}

function body(tokens: Tokens): Statement[] {
  const found: Statement[] = [];
  tokens.expect('{');
  for (let depth = 1; depth > 0;) {
    const { line } = tokens;
    if (tokens.accept('{')) {
      depth++;
      found.push({ kind: 'open', line });
    } else if (tokens.accept('}')) {
      if (--depth > 0) found.push({ kind: 'close', line });
    } else if (tokens.peek(1) === ':') {
      found.push({ kind: 'label', name: tokens.take(NAME, 'a label'), line });
      tokens.expect(':');
    } else {
      found.push(...statements(tokens));
      tokens.expect(';');
    }
  }
  return found;
}

function entry(tokens: Tokens): Entry {
  const { line } = tokens;
  tokens.accept('.visible');
  tokens.expect('.entry');
  const name = tokens.take(NAME, 'a name');
  tokens.expect('(');
  const parameters = tokens.peek() === ')' ? [] : tokens.list(() => variable(tokens, 'param'));
  tokens.expect(')');
  const tuning: Record<string, number[]> = {};
  while (tokens.peek() !== '{') {
    const directive = tokens.take(TUNING, "the kernel's body").slice(1);
    tuning[directive] = tokens.list(() => count(tokens));
  }
  if (tuning.maxntid && tuning.reqntid) throw new PtxError(tokens.line, '.maxntid excludes .reqntid');
  return { name, parameters, tuning, body: body(tokens), line };
}

export function parsePtx(text: string): PtxModule {
  const foreign = text.search(/[^\t\r\n -~]/);
  if (foreign >= 0) throw new PtxError(text.slice(0, foreign).split('\n').length, 'PTX must be ASCII');
  const tokens = new Tokens(text);
  tokens.expect('.version');
  const version = Number(tokens.take(/^\d+\.\d$/, 'a version').replace('.', ''));
  tokens.expect('.target');
  const target = Number(tokens.take(/^sm_\d+$/, 'a target').slice('sm_'.length));
  tokens.expect('.address_size');
  tokens.expect('64');

  const variables: Variable[] = [];
  const entries: Entry[] = [];
  while (tokens.peek()) {
    const dynamic = tokens.accept('.extern');
    if (dynamic || tokens.peek() === '.shared') {
      variables.push(variable(tokens, 'shared', dynamic));
      tokens.expect(';');
    } else entries.push(entry(tokens));
  }
  return { version, target, variables, entries };
}
