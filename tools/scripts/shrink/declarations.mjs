// Shorter ways to declare the same things.
import { types as t } from '@babel/core';

export const declared = (kind, id, value) => t.variableDeclaration(kind, [t.variableDeclarator(id, value)]);

/** esbuild gives a namespace a getter for each export. A plain object is shorter, and goes if nothing uses it. */
function toPlainNamespace(call) {
  if (!t.isIdentifier(call.node.callee, { name: '__export' })) return;
  const [id, { properties }] = call.node.arguments;
  const members = properties.map(({ key, value }) => t.objectProperty(key, value.body));
  const statementOf = ({ name }) => call.scope.getBinding(name).path.getStatementParent();
  const last = members.map(({ value }) => statementOf(value)).reduce((a, b) => (a.key > b.key ? a : b));
  statementOf(id).remove();
  last.insertAfter(declared('var', id, t.objectExpression(members)));
  call.remove();
}

/** `const [a, b] = [c, d]` needs no array, and `const { a } = b` no pattern. */
function withoutPattern(path) {
  const { kind, declarations } = path.node;
  const [{ id, init }] = declarations;
  if (!path.inList || declarations.length > 1) return;
  if (t.isArrayPattern(id) && t.isArrayExpression(init)) {
    const isPair = (name, i) => t.isIdentifier(name) && t.isExpression(init.elements[i]);
    if (id.elements.length === init.elements.length && id.elements.every(isPair))
      path.replaceWithMultiple(id.elements.map((name, i) => declared(kind, name, init.elements[i])));
  } else if (t.isObjectPattern(id) && id.properties.length === 1) {
    const [{ key, value, computed }] = id.properties;
    if (t.isIdentifier(key) && t.isIdentifier(value))
      path.replaceWith(declared(kind, value, t.memberExpression(init, key, computed)));
  }
}

/** A field with no value is undefined without being declared. */
function withoutBareField(path) {
  if (!path.node.value) path.remove();
}

export const PLAIN_DECLARATIONS = {
  CallExpression: toPlainNamespace,
  VariableDeclaration: withoutPattern,
  ClassProperty: withoutBareField,
};
