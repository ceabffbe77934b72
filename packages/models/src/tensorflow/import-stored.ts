import type { FormatOptions } from '../format';
import type { ModelData } from '../model-data';
import { field } from './graph-def';
import { importGraph } from './import-graph';
import type { StoredGraph } from './stored-graph';

/** A side of a signature, or what the user names in its place: keys of the signature, or nodes. */
function chosenSide(side: unknown, names: readonly string[] | undefined): unknown {
  const entries = new Map(Object.entries(side ?? {}));
  return names ? Object.fromEntries(names.map((name) => [name, entries.get(name) ?? { name }])) : side;
}

/** Lowers a graph, between the inputs and outputs that the user asks for. */
export function importStored(stored: StoredGraph, options: FormatOptions): ModelData {
  const signature = {
    inputs: chosenSide(field(stored.signature, 'inputs'), options.inputs),
    outputs: chosenSide(field(stored.signature, 'outputs'), options.outputs),
  };
  return importGraph({ ...stored, signature });
}
