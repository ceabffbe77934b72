// Paddle's ops come in running order and may overwrite a variable. In a program each variable is written once.
import { sizeFromShape } from '@isotensor/core/backend';
import type { ModelData, Port, Weight } from '../model-data';
import { countOutputs, findUserOp, type UserOp, userOpDesc } from '../user-ops';
import { type Inputs, lowerOp } from './lower-op';
import { findPaddleRow } from './ops';
import { ProgramBuilder, type Variable } from './program-builder';
import type { PaddleOp, PaddleProgram } from './program-desc';
import type { Operand, PaddleRow } from './row';

/** Filters and biases are each rearranged up to three times. The rest is for the constants within ops. */
function allowanceFor(parameters: ReadonlyMap<string, Weight>): number {
  return [...parameters.values()].reduce((total, { shape }) => total + 4 * sizeFromShape(shape), 2 ** 22);
}

/** The variables that the `feed` or the `fetch` ops name, in the order of their columns. */
function portNames({ ops }: PaddleProgram, type: 'feed' | 'fetch'): string[] {
  const column = (op: PaddleOp): number => Number(op.attrs.get('col') ?? 0);
  const own = ops.filter((op) => op.type === type).sort((a, b) => column(a) - column(b));
  return [
    ...new Set(own.flatMap((op) => (type === 'feed' ? op.outputs.get('Out') : op.inputs.get('X')) ?? [])),
  ];
}

class Importer {
  readonly g: ProgramBuilder;
  /** What each of the file's names stands for at this point. */
  readonly current = new Map<string, Variable>();
  /** Outputs that only training reads, with the op that has them. */
  private readonly leftOut = new Map<string, { type: string; slot: string }>();

  constructor(
    private readonly program: PaddleProgram,
    parameters: ReadonlyMap<string, Weight>,
  ) {
    this.g = new ProgramBuilder(allowanceFor(parameters));
    for (const [name, weight] of parameters) {
      this.current.set(name, { name: this.g.uniqueName(name), dtype: weight.dtype, weight });
    }
  }

  feed(name: string): Variable {
    return this.bind(name, { name: this.g.uniqueName(name) });
  }

  read(name: string, reader: string): Variable {
    const variable = this.current.get(name);
    if (variable) return variable;
    const source = this.leftOut.get(name);
    if (!source) throw new Error(`${reader} reads '${name}', but no op before it writes that`);
    this.g.beginNode(this.g.uniqueName(name), source.type);
    return this.bind(
      name,
      this.refuse(1, [], `${source.type}: the output ${source.slot} is not supported`)[0],
    );
  }

  add(op: PaddleOp): void {
    const userOp = findUserOp(op.type);
    const row = userOp ? undefined : findPaddleRow(op.type);
    const slots =
      row?.outputs ?? (typeof userOp?.outputs === 'object' ? userOp.outputs : [...op.outputs.keys()]);
    const all = slots.flatMap((slot): readonly (string | undefined)[] => op.outputs.get(slot) ?? [undefined]);
    const names = userOp && typeof userOp.outputs !== 'object' ? all.slice(0, countOutputs(userOp)) : all;
    const label = this.g.uniqueName(names[0] ?? op.type);
    const inputs: Inputs = new Map(
      [...op.inputs].map(([slot, own]) => [
        slot,
        own.map((name) => this.read(name, `${op.type} '${label}'`)),
      ]),
    );
    this.g.beginNode(label, op.type);
    const results = userOp
      ? this.callUser(op, userOp, inputs, names.length)
      : this.lower(op, row, inputs, names);
    results.forEach((result, i) => {
      const name = names[i];
      if (name === undefined) return;
      const variable = this.g.claim(result);
      variable.name = i === 0 ? label : this.g.uniqueName(name);
      this.bind(name, variable);
    });
    for (const [slot, own] of op.outputs) {
      for (const name of own) if (!this.current.has(name)) this.leftOut.set(name, { type: op.type, slot });
    }
  }

  private callUser(op: PaddleOp, userOp: UserOp, inputs: Inputs, count: number): Operand[] {
    const { type, attrs } = userOpDesc(userOp, Object.fromEntries(op.attrs), {});
    return this.g.ops(count, type, { xs: [...inputs.values()].flat() }, attrs);
  }

  private lower(
    op: PaddleOp,
    row: PaddleRow | undefined,
    inputs: Inputs,
    names: (string | undefined)[],
  ): Operand[] {
    let reason = `the op ${op.type} is not supported`;
    try {
      const results = row && lowerOp(op, row, inputs, names.length, this.g);
      if (results) return row.mayGiveScalar ? results.map((y, i) => this.asDeclared(y, names[i])) : results;
    } catch (error) {
      reason = `${op.type}: ${(error as Error).message}`;
    }
    return this.refuse(names.length, [...inputs.values()].flat(), reason);
  }

  private asDeclared(result: Operand, name = ''): Operand {
    const dims = this.program.declarations.get(name)?.dims;
    return `${dims}` === '1' ? this.g.reshape(result, [-1]) : result;
  }

  private refuse(count: number, xs: Variable[], reason: string): Variable[] {
    return this.g.ops(count, 'Refused', { xs }, { reason });
  }

  private bind(name: string, variable: Variable): Variable {
    const { dtype, dims = [] } = this.program.declarations.get(name) ?? {};
    variable.dtype ??= dtype;
    variable.likelyRank ??= dims.length || undefined;
    this.current.set(name, variable);
    return variable;
  }
}

/** Apart from `importProgram`, so that a model does not hold on to the whole of its files. */
function finder(variables: ReadonlyMap<string, string>): ModelData['findVariable'] {
  return (name) => variables.get(name);
}

/** Lowers the outermost block of a Paddle program. */
export function importProgram(program: PaddleProgram, parameters: ReadonlyMap<string, Weight>): ModelData {
  const importer = new Importer(program, parameters);
  const portOf = (name: string, variable: Variable): Port => {
    const { dtype, dims = [] } = program.declarations.get(name) ?? {};
    return {
      name,
      variable: variable.name,
      dtype,
      shape: dims.length > 0 ? dims : undefined,
      sizesAreHints: true,
    };
  };
  const inputs = portNames(program, 'feed').map((name) => portOf(name, importer.feed(name)));
  const fetched = portNames(program, 'fetch');
  if (fetched.length === 0) {
    throw new Error('it has no fetch op, and so is not an inference model. Save it with paddle.jit.save.');
  }
  for (const op of program.ops) if (op.type !== 'feed' && op.type !== 'fetch') importer.add(op);
  const results = fetched.map((name) => importer.read(name, 'a fetch op'));
  const outputs = fetched.map((name, i) => portOf(name, results[i]));

  const { ops, weights } = importer.g.finish(results);
  const named = [...importer.current].filter(([, { name, weight }]) => !weight || weights.has(name));
  const variables = named.map(([, variable]) => variable);
  const variablesOf = (ports: Port[]): string[] => ports.map(({ variable }) => variable);
  return {
    program: { inputs: variablesOf(inputs), ops, outputs: variablesOf(outputs) },
    weights,
    inputs,
    outputs,
    folded: new Set(variables.filter(({ isFolded }) => isFolded).map(({ name }) => name)),
    channelsLast: new Map(
      variables.flatMap(({ name, twin, followsTwin }) => (twin && followsTwin ? [[name, twin.name]] : [])),
    ),
    findVariable: finder(new Map(named.map(([name, variable]) => [name, variable.name]))),
  };
}
