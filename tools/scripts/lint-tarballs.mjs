// Usage: lint-tarballs.mjs TARBALL…. Prints what publint and Are the Types Wrong find, and fails if they find anything.
import { readFileSync } from 'node:fs';
import { checkPackage, createPackageFromTarballData } from '@arethetypeswrong/core';
import { publint } from 'publint';
import { formatMessage } from 'publint/utils';

/** A deep path of the drop-in has the types of layers' file of that name, or else the whole package's. */
const isMeant = ({ code, path }, { name }) =>
  name === '@isotensor/tfjs' && code === 'EXPORTS_FALLBACK_ARRAY_USE' && path.at(-1) === 'types';

for (const file of process.argv.slice(2)) {
  const bytes = new Uint8Array(readFileSync(file));
  const { messages, pkg } = await publint({ pack: { tarball: bytes.buffer }, level: 'warning' });
  const { types, problems = [] } = await checkPackage(createPackageFromTarballData(bytes));
  const findings = [
    ...messages
      .filter((message) => !isMeant(message, pkg))
      .map((message) => formatMessage(message, pkg, { color: false })),
    ...problems.map((problem) => JSON.stringify(problem)),
    ...(types ? [] : ['It has no types.']),
  ];
  for (const finding of findings) console.log(`${pkg.name}: ${finding}`);
  if (findings.length > 0) process.exitCode = 1;
}
