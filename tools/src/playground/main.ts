import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { serveFolder } from '../browser/server';
import type { Server } from '../browser/server';
import { runCommand } from '../command';
import { root } from '../repository';
import { buildSite } from './build';

const USUAL_PORT = 8080;

const HELP = `Usage: npm run playground [-- --port N | --out FOLDER]

Builds a page that finds objects in a photo and runs the conformance suite, on each backend of the
visitor's browser, and serves it to this machine alone.

  --port N       the port. Without it: ${USUAL_PORT}, or any other if that is taken
  --out FOLDER   only writes the site there, for any static host to serve`;

function portOf(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new Error(`--port must be a whole number up to 65535, but is '${text}'.`);
}

/** The site has an index.html and a style.css, which must not replace somebody's own. */
function checkIsFree(folder: string): void {
  const files = existsSync(folder) ? readdirSync(folder).filter((name) => !name.startsWith('.')) : [];
  if (files.length > 0 && !files.includes('centernet.json'))
    throw new Error(`${folder} holds other files. Give --out a folder that is new or empty.`);
}

async function serveSite(folder: string, wanted: number | undefined): Promise<Server> {
  const on = (port: number): Promise<Server> => serveFolder(folder, { isolated: true, port });
  try {
    return await on(wanted ?? USUAL_PORT);
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw cause;
    if (wanted === undefined) return on(0);
    throw new Error(`Port ${wanted} is taken. Choose another with --port.`, { cause });
  }
}

await runCommand(async (args) => {
  const text = { type: 'string' } as const;
  const { values } = parseArgs({
    args,
    options: { port: text, out: text, help: { type: 'boolean', short: 'h' } },
  });
  if (values.help) return console.log(HELP);
  const port = values.port === undefined ? undefined : portOf(values.port);
  const folder = path.resolve(values.out ?? path.join(root, 'tools/dist/playground'));
  if (values.out !== undefined) checkIsFree(folder);
  await buildSite(folder);
  if (values.out !== undefined) return console.log(`Wrote the playground to ${folder}`);
  const { url } = await serveSite(folder, port);
  console.log(`The playground is at ${url}\nCtrl+C stops it.`);
});
