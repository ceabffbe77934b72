// Saves bytes in the browser's build where an app's minifier does not. Names stay, for stack traces.
import { minify_sync as compress } from 'terser';
import { functionsToArrows, methodToArrow } from './arrows.mjs';
import { PLAIN_DECLARATIONS } from './declarations.mjs';
import { inlineVariables } from './inline.mjs';
import { withPass } from './pass.mjs';

/** Each pass sees the program as the last one printed it. */
const PASSES = [
  PLAIN_DECLARATIONS,
  { 'Program|BlockStatement': { exit: functionsToArrows }, ObjectMethod: { exit: methodToArrow } },
  { 'Program|BlockStatement': { exit: inlineVariables } },
];

export function shrink(esModule) {
  return compress(PASSES.reduce(withPass, esModule), {
    module: true,
    ecma: 2020,
    mangle: false,
    // A function that is copied into another gets other names for its variables, which gzip then cannot match.
    compress: { passes: 3, inline: 0, reduce_funcs: false },
    format: { beautify: true, indent_level: 2, preserve_annotations: true },
  }).code;
}
