// A function of a graph's library, with the inputs of its nodes resolved.
import { countOutputs, findUserOp } from '../user-ops';
import { field, listField, type NodeDef, type Reference } from './graph-def';
import { mapParams, namesOf, type ParsedNode } from './operation-mapper';
import { findRow } from './ops';

/** Its names are its own. Its arguments are referred to as nodes, under names that no node has. */
export interface FunctionBody {
  readonly args: readonly string[];
  readonly nodes: readonly ParsedNode[];
  readonly results: readonly Reference[];
  /** The nodes that every call runs for their effects. */
  readonly effects: readonly string[];
}

/** The names of the outputs of a function that a node calls by having its name for an op. */
export type OutputsOf = (op: string) => readonly string[] | undefined;

export const argNames = (definition: unknown, side: 'inputArg' | 'outputArg'): string[] =>
  listField(field(definition, 'signature'), side).map((arg) => String(field(arg, 'name')));

/** Where `node:name:index` lies among all the outputs of the node. Negative if it has no such output. */
function outputPosition(source: NodeDef, name: string, index: number, outputsOf: OutputsOf): number {
  const [user, row] = [findUserOp(source.op), findRow(source.op)];
  if (user && typeof user.outputs !== 'object') return index < countOutputs(user) ? index : -1;
  const outputs = (user?.outputs as readonly string[] | undefined) ?? row?.outputs ?? outputsOf(source.op);
  if (typeof outputs === 'object') return index === 0 ? outputs.indexOf(name) : -1;
  if (!outputs || name !== row?.lastOutput) return index;
  const params = Object.entries(mapParams(source, row.params, 0));
  return outputs(Object.fromEntries(params.map(([key, { value }]) => [key, value]))) - 1;
}

/** Throws for an input that names nothing in the function. */
export function parseFunction(definition: unknown, outputsOf: OutputsOf): FunctionBody {
  const sources = listField(definition, 'nodeDef') as NodeDef[];
  const names = namesOf(sources);
  const byName = new Map(sources.map((source) => [source.name, source]));
  const args = argNames(definition, 'inputArg').map((declared) => {
    let own = declared;
    while (names.has(own)) own += "'";
    names.add(own);
    return [declared, own] as const;
  });
  const argsByName = new Map(args);

  const resolve = (text: string): Reference => {
    const whole = argsByName.get(text) ?? byName.get(text)?.name;
    if (whole !== undefined) return { node: whole, index: 0 };
    const [, head = '', digits = '0'] = /^(.*):(\d+)$/s.exec(text) ?? [text, text];
    const plain = argsByName.get(head) ?? byName.get(head)?.name;
    if (plain !== undefined) return { node: plain, index: Number(digits) };
    const colon = head.lastIndexOf(':');
    const source = colon < 0 ? undefined : byName.get(head.slice(0, colon));
    if (!source) throw new Error(`it reads '${text}', but has no node or argument called so`);
    const index = outputPosition(source, head.slice(colon + 1), Number(digits), outputsOf);
    return { node: source.name, index };
  };

  const nodes = sources.map((source): ParsedNode => {
    const inputs = listField(source, 'input').map(String);
    const isControl = (text: string): boolean => text.startsWith('^');
    const texts = inputs.filter((text) => !isControl(text));
    const reads = texts.map(resolve);
    const waitsFor = inputs
      .filter(isControl)
      .map((text) => byName.get(text.slice(1))?.name ?? resolve(text.slice(1)).node);
    const unknown = texts.find((_, i) => !(reads[i].index >= 0));
    const fault = unknown && `it reads '${unknown}', an output that is not supported`;
    return { name: source.name, source, reads, waitsFor, fault };
  });
  const ret = Object(field(definition, 'ret') ?? {}) as Record<string, unknown>;
  return {
    args: args.map(([, own]) => own),
    nodes,
    results: argNames(definition, 'outputArg').map((name) => {
      if (!Object.hasOwn(ret, name)) throw new Error(`nothing gives its result '${name}'`);
      const result = resolve(String(ret[name]));
      if (result.index >= 0) return result;
      throw new Error(`it returns '${ret[name]}', an output that is not supported`);
    }),
    effects: Object.values(field(definition, 'controlRet') ?? {}).map(
      (name) => byName.get(String(name))?.name ?? resolve(String(name)).node,
    ),
  };
}
