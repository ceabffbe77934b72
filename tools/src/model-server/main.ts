// Usage: npm run example:server [-- MODEL] [--port N]. Runs tools/examples/model-server.
import { parseArgs } from 'node:util';
import { runCommand } from '../command';
import { serve, smallModel } from './example';

await runCommand(async (args) => {
  const options = { port: { type: 'string', default: '8080' } } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const [model = smallModel()] = positionals;
  const { url } = await serve({ model, port: Number(values.port) });
  console.log(`Serving ${model}\nTry: curl --data-binary @input.npy ${url}`);
});
