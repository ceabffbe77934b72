// The lines of `sh` blocks. Those that would install, build or test cannot run inside a test, and are looked up.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { root } from '../built';
import { read } from './sources';

const { scripts } = JSON.parse(read('package.json'));
const { packages } = JSON.parse(read('package-lock.json'));

function checkPackage(wanted) {
  const [, name, version] = wanted.replace(/^.+@npm:/, '').match(/^(@?[^@]+)(?:@(.+))?$/);
  const locked = packages[`node_modules/${name}`];
  if (!locked || (version && !locked.link && !locked.version.startsWith(version)))
    throw new Error(`${wanted} is neither ours nor in the lock file.`);
}

function checkNpm([command, ...rest]) {
  if (command === 'install') return rest.filter((word) => !word.startsWith('-')).forEach(checkPackage);
  const script = command === 'run' ? rest[0] : command;
  if (command !== 'ci' && !scripts[script]) throw new Error(`package.json has no script '${script}'.`);
  const missing = rest.find(
    (word) => /^(packages|conformance|tools)\/.*test/.test(word) && !isTestPath(word),
  );
  if (missing) throw new Error(`There is no ${missing}.`);
}

const isTestPath = (start) => ['', '.test.ts'].some((end) => existsSync(path.join(root, start + end)));

/** Checks a block's lines, and gives those that are to be run in the reader's project. */
export function commandsToRun({ code }) {
  const lines = code.replaceAll('\\\n', '').split('\n');
  return lines.flatMap((commented) => {
    const line = commented.replace(/(^|\s)#.*/, '').trim();
    const [program, ...args] = line.replace(/^(\w+=\S+\s+|tools\/software-gpu\s+)*/, '').split(/\s+/);
    if (program === 'node' || (program === 'npx' && args[0].startsWith('isotensor')))
      return [line.replace(/npx |tools\/software-gpu /g, '')];
    if (program === 'npm') checkNpm(args);
    else if (line) throw new Error(`Nothing runs '${line}'. Put a note before its block.`);
    return [];
  });
}
