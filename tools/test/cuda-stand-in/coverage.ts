import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { parsePtx } from '../../src/cuda-stand-in/ptx/parse';

/** These take no notice of what their bits mean, or of sign, and so have several spellings. */
const UNTYPED = /^((?:ld|st|mov|selp)(?:\.\w+)*)\.[bsuf](32|64)$/;
const UNSIGNED = /^(add|sub|mul\.lo|mad\.lo|setp\.eq|setp\.ne)\.[bsu](32|64)$/;

function instructionsOf(ptx) {
  return parsePtx(ptx)
    .entries.flatMap(({ body }) => body.flatMap(({ mnemonic }) => mnemonic ?? []))
    .map((mnemonic) => mnemonic.replace(UNTYPED, '$1.b$2').replace(UNSIGNED, '$1.b$2'));
}

/** The instructions, with their modifiers, of all the modules in a folder. */
export function instructionsIn(folder) {
  const texts = readdirSync(folder).map((name) => readFileSync(path.join(folder, name), 'utf8'));
  return [...new Set(texts.flatMap(instructionsOf))];
}

/** Those that the modules in a folder use and `checked` does not. Add an expression or a program for each. */
export function uncheckedInstructions(folder, checked) {
  const known = new Set(instructionsOf(checked));
  return instructionsIn(folder).filter((instruction) => !known.has(instruction));
}
