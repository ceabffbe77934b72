// Rewrites Node's build in forms that V8 loads sooner, and runs faster before it has optimised them.
import { types as t } from '@babel/core';
import { PLAIN_DECLARATIONS } from './shrink/declarations.mjs';
import { needsOwnScope, withPass } from './shrink/pass.mjs';

/** V8 only skims a function until it is called, but parses every arrow of a CommonJS file in full. */
function arrowToFunction(path) {
  if (needsOwnScope(path)) return;
  const { params, body, async } = path.node;
  const block = t.isBlockStatement(body) ? body : t.blockStatement([t.returnStatement(body)]);
  path.replaceWith(t.functionExpression(null, params, block, false, async));
}

export const quicken = (esModule) =>
  withPass(esModule, { ...PLAIN_DECLARATIONS, ArrowFunctionExpression: arrowToFunction });
