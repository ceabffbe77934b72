import type { OpDefinition } from './define-op';

const definitions = new Map<string, OpDefinition>();

export function addDefinition(definition: OpDefinition): void {
  if (definitions.has(definition.name)) throw new Error(`defineOp: '${definition.name}' is defined already`);
  definitions.set(definition.name, definition);
}

/** The definition of the op of this name, if there is one. */
export function getOpDefinition(name: string): OpDefinition | undefined {
  return definitions.get(name);
}

/** The definitions of all the ops. */
export function getOpDefinitions(): OpDefinition[] {
  return [...definitions.values()];
}
