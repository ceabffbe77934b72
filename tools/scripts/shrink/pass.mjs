import { transformSync } from '@babel/core';

/** The program as it is printed after a Babel visitor has gone over it. */
export const withPass = (code, visitor) =>
  transformSync(code, { configFile: false, babelrc: false, compact: false, plugins: [{ visitor }] }).code;

/** Whether a function may mean something else as an arrow, or an arrow as a function. */
export const needsOwnScope = (path) =>
  path.node.generator || /\b(this|super|new\.target)\b|(?<!\.)\barguments\b/.test(path.getSource());
