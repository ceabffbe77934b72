// Puts the value of a variable that is read once in the place where it is read. Minifiers seldom do, since they
// cannot know that a call on the way leaves imports and methods as they are.
import { types as t } from '@babel/core';

/** The parts of a node that always run, once and in this order, before it has any effect of its own. */
function partsOf(node) {
  if (t.isCallExpression(node) || t.isNewExpression(node)) {
    const { callee } = node;
    const isMethod = t.isMemberExpression(callee, { computed: false });
    return [isMethod ? callee.object : callee, ...node.arguments];
  }
  if (t.isMemberExpression(node)) return node.computed ? [node.object, node.property] : [node.object];
  if (t.isArrayExpression(node)) return node.elements;
  if (t.isObjectExpression(node)) return node.properties;
  if (t.isObjectProperty(node, { computed: false })) return [node.value];
  if (t.isBinaryExpression(node)) return [node.left, node.right];
  if (t.isTemplateLiteral(node)) return node.expressions;
  if (t.isLogicalExpression(node)) return [node.left];
  if (t.isConditional(node)) return [node.test];
  if (t.isVariableDeclaration(node)) return [node.declarations[0].init];
  if (t.isExpressionStatement(node)) return [node.expression];
  if (t.isReturnStatement(node) || t.isThrowStatement(node) || t.isSpreadElement(node))
    return [node.argument];
  return [];
}

/** Whether it has no effect, and the same value whatever runs before it. Globals are taken to stay as they are. */
function isSettled(node, scope) {
  if (!node) return false;
  if (t.isIdentifier(node)) return scope.getBinding(node.name)?.constant ?? true;
  if (t.isFunction(node) || t.isThisExpression(node) || t.isImmutable(node)) return true;
  if (t.isUnaryExpression(node)) return t.isImmutable(node.argument);
  const isPlain =
    t.isArrayExpression(node) || t.isObjectExpression(node) || t.isObjectProperty(node, { computed: false });
  return isPlain && partsOf(node).every((part) => isSettled(part, scope));
}

/** Whether nothing that matters happens in `node` before `read`. */
function comesFirst(read, node, scope) {
  if (node === read) return true;
  for (const part of partsOf(node)) {
    if (comesFirst(read, part, scope)) return true;
    if (!isSettled(part, scope)) return false;
  }
  return false;
}

export function inlineVariables({ node: { body }, scope }) {
  for (let i = body.length - 2; i >= 0; i--) {
    if (!t.isVariableDeclaration(body[i]) || body[i].declarations.length > 1) continue;
    const [{ id, init }] = body[i].declarations;
    const binding = t.isIdentifier(id) && init && !t.isClass(init) && scope.getBinding(id.name);
    if (!binding?.constant || binding.references !== 1) continue;
    const [{ node: read, parent }] = binding.referencePaths;
    // A method that is called through a variable has no `this`.
    if (parent.callee === read && /Member/.test(init.type)) continue;
    if (!comesFirst(read, body[i + 1], scope)) continue;
    if (t.isObjectProperty(parent)) parent.shorthand = false;
    // In place, since the node may have been moved already, which its path does not know.
    Object.assign(read, init);
    body.splice(i, 1);
  }
}
