import type { Code } from '../../wasm/code';
import type { Operands } from '../operands';
import { compareForms } from './compare';
import { controlForms } from './control';
import { convertForms } from './convert';
import { floatForms } from './float';
import type { Transfer } from './form';
import { integerForms } from './integer';
import { memoryForms } from './memory';

type Meaning = (operands: Operands) => Code | Transfer;

const forms = [integerForms, floatForms, compareForms, convertForms, memoryForms, controlForms].flat();
const meanings = new Map<string, Meaning>();

/** How to translate a mnemonic, if the stand-in knows it with all its modifiers. */
export function meaningOf(mnemonic: string): Meaning | undefined {
  const known = meanings.get(mnemonic);
  if (known) return known;
  for (const [pattern, translate] of forms) {
    const groups = pattern
      .exec(mnemonic)
      ?.slice(1)
      .map((group) => group ?? '');
    if (!groups) continue;
    meanings.set(mnemonic, (operands) => translate(operands, ...groups));
    return meanings.get(mnemonic);
  }
  return undefined;
}
