import { type Code, END, unsigned, type ValueType, valueTypes } from './code';

export interface Signature {
  readonly name: string;
  readonly takes: readonly ValueType[];
  readonly gives?: ValueType;
}

export interface Procedure extends Signature {
  /** The locals that follow the parameters. */
  readonly locals: readonly ValueType[];
  readonly body: Code;
}

function flatten(code: Code, bytes: number[] = []): number[] {
  if (typeof code === 'number') bytes.push(code);
  else if (!Array.isArray(code)) flatten(unsigned((code as { index: number }).index), bytes);
  else for (const part of code) flatten(part, bytes);
  return bytes;
}

const vector = (items: readonly Code[]): Code => [unsigned(items.length), items];
const text = (name: string): Code => vector([...name].map((letter) => letter.charCodeAt(0)));

function sized(code: Code): Code {
  const bytes = flatten(code);
  return [unsigned(bytes.length), bytes];
}

function functionType({ takes, gives }: Signature): Code {
  return [0x60, vector(takes.map((type) => valueTypes[type])), vector(gives ? [valueTypes[gives]] : [])];
}

/**
 * A module that imports `env.memory` and the given functions of `env`, and exports all its procedures.
 * A call names a function by its place in the imports followed by the procedures.
 */
export function compileModule(
  imports: readonly Signature[],
  procedures: readonly Procedure[],
): WebAssembly.Module {
  const section = (id: number, items: readonly Code[]): Code => [id, sized(vector(items))];
  const indexOf = (procedure: number): Code => unsigned(imports.length + procedure);
  const definition = ({ locals, body }: Procedure): Code =>
    sized([vector(locals.map((type) => [1, valueTypes[type]])), body, END]);
  const bytes = flatten([
    [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
    section(1, [...imports, ...procedures].map(functionType)),
    section(2, [
      [text('env'), text('memory'), 2, 0, 1],
      ...imports.map(({ name }, index) => [text('env'), text(name), 0, unsigned(index)]),
    ]),
    section(
      3,
      procedures.map((_, index) => indexOf(index)),
    ),
    section(
      7,
      procedures.map(({ name }, index) => [text(name), 0, indexOf(index)]),
    ),
    section(10, procedures.map(definition)),
  ]);
  return new WebAssembly.Module(Uint8Array.from(bytes));
}
