// Usage: npm run conformance -- BACKEND… [options]. Runs the conformance suite on our own backends.
import { main } from '@isotensor/conformance/cli';

const BACKENDS = new Map<string, () => Promise<unknown>>([['cpu', () => import('@isotensor/backend-cpu')]]);

async function load(name: string): Promise<string> {
  const register = BACKENDS.get(name);
  if (!register)
    throw new Error(`There is no backend '${name}'. Choose from: ${[...BACKENDS.keys()].join(', ')}.`);
  await register();
  return name;
}

process.exit(await main(process.argv.slice(2), { command: 'npm run conformance --', load }));
