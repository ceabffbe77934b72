// Arrows are shorter than functions, and gzip does best with one form.
import { types as t } from '@babel/core';
import { declared } from './declarations.mjs';
import { needsOwnScope } from './pass.mjs';

/** The bindings of `scope` that the code under `path` refers to. */
function referencesOf(path, scope) {
  const found = new Set();
  path.traverse({
    ReferencedIdentifier(reference) {
      const binding = reference.scope.getBinding(reference.node.name);
      if (binding?.scope === scope) found.add(binding);
    },
  });
  return found;
}

const canBeArrow = (path) => path.isFunctionDeclaration() && !needsOwnScope(path);

const arrowOf = ({ params, body, async }) => t.arrowFunctionExpression(params, body, async);

/** Arrows are not hoisted, so each goes before all that can reach it. */
export function functionsToArrows(block) {
  const statements = block.get('body');
  if (!statements.some(canBeArrow)) return;
  const kind = block.isProgram() ? 'var' : 'let';
  const [ordered, placed] = [[], new Set()];
  function place(statement) {
    const { node } = statement;
    if (placed.has(node)) return;
    placed.add(node);
    for (const { path } of referencesOf(statement, block.scope))
      if (path.isFunctionDeclaration()) place(path);
    ordered.push(canBeArrow(statement) ? declared(kind, node.id, arrowOf(node)) : node);
  }
  statements.forEach(place);
  block.node.body = ordered;
}

export function methodToArrow(path) {
  const { kind, key, computed } = path.node;
  if (kind === 'method' && !needsOwnScope(path))
    path.replaceWith(t.objectProperty(key, arrowOf(path.node), computed));
}
