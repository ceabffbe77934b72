import { WINDOW_COUNT, WINDOW_SHIFT } from '../machine/layout';
import { PtxError, type Registers, type Variable } from '../ptx/syntax';
import type { Local } from '../wasm/code';

/** The WebAssembly type that holds a register. */
export type Holder = 'i32' | 'i64' | 'f32';

export interface Register extends Local {
  readonly type: string;
  readonly holder: Holder;
}

export interface PlacedVariable extends Variable {
  /** A parameter's offset, or the start of the window of a shared or local variable. */
  readonly address: number;
}

interface Scope {
  /** Declarations such as `%r<9>`, by prefix. Their registers are made on first use. */
  readonly families: Map<string, Registers>;
  readonly names: Map<string, Register | PlacedVariable>;
}

export const holderOf = (type: string): Holder =>
  type === 'f32' ? 'f32' : type.endsWith('64') ? 'i64' : 'i32';
export const alignUp = (value: number, alignment: number): number => Math.ceil(value / alignment) * alignment;

const newRegister = (type: string): Register => ({ index: -1, type, holder: holderOf(type) });

/** The registers and variables that a kernel's instructions can name. */
export class Symbols {
  readonly parameters: PlacedVariable[] = [];
  /** The shared and local variables that the kernel uses. */
  readonly used = new Set<PlacedVariable>();
  parameterBytes = 0;
  private windows = 0;
  private readonly scopes: Scope[] = [];

  open(): void {
    this.scopes.unshift({ families: new Map(), names: new Map() });
  }

  close(): void {
    this.scopes.shift();
  }

  declare(declaration: Registers | Variable): void {
    const { name, line } = declaration;
    const [{ families, names }] = this.scopes;
    const isFamily = declaration.kind === 'registers' && declaration.count !== undefined;
    if ((isFamily ? families : names).has(name)) throw new PtxError(line, `${name} is declared twice`);
    if (isFamily) families.set(name, declaration);
    else
      names.set(
        name,
        declaration.kind === 'variable' ? this.place(declaration) : newRegister(declaration.type),
      );
  }

  find(name: string): Register | PlacedVariable | undefined {
    for (const { families, names } of this.scopes) {
      const known = names.get(name);
      if (known) {
        if ('space' in known && known.space !== 'param') this.used.add(known);
        return known;
      }
      const [, prefix, number] = /^(.*?)(0|[1-9]\d*)$/.exec(name) ?? [];
      const family = families.get(prefix);
      if (family && Number(number) < (family.count ?? 0)) {
        const register = newRegister(family.type);
        names.set(name, register);
        return register;
      }
    }
    return undefined;
  }

  private place(variable: Variable): PlacedVariable {
    if (variable.space !== 'param') {
      if (++this.windows === WINDOW_COUNT) throw new PtxError(variable.line, 'too many variables');
      return { ...variable, address: this.windows << WINDOW_SHIFT };
    }
    const parameter = { ...variable, address: alignUp(this.parameterBytes, variable.alignment) };
    this.parameterBytes = parameter.address + (variable.bytes ?? 0);
    this.parameters.push(parameter);
    return parameter;
  }
}
