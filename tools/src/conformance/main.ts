// Usage: npm run conformance -- BACKEND… [options]. Runs the conformance suite on our own backends.
import '@isotensor/backend-cpu';
import { main } from '@isotensor/conformance/cli';

// The backends are registered by the imports above, so a subject is just a name.
const load = (name: string): Promise<string> => Promise.resolve(name);

process.exit(await main(process.argv.slice(2), { command: 'npm run conformance --', load }));
