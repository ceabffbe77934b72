// Serves one page, its script and some folders, on loopback.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';

export const SCRIPT_PATH = '/script.js';

const PAGE =
  '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><title>Isotensor</title><body>';
const ISOLATION = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};
const TYPES: Record<string, string> = {
  '.js': 'text/javascript',
  '.mjs': 'text/javascript',
  '.json': 'application/json',
  '.wasm': 'application/wasm',
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
};

export interface Site {
  readonly script: string;
  readonly isolated: boolean;
  /** Folders by the first part of their files' URLs. */
  readonly folders: Readonly<Record<string, string>>;
}

async function contentOf(
  { script, folders }: Site,
  url: string,
): Promise<[type: string, body: string | Buffer]> {
  const wanted = decodeURIComponent(new URL(url, 'http://localhost').pathname);
  if (wanted === '/') return ['text/html', PAGE];
  if (wanted === SCRIPT_PATH) return [TYPES['.js'], script];
  const [, name, ...rest] = wanted.split('/');
  const folder = path.resolve(folders[name]);
  const file = path.join(folder, ...rest);
  if (!file.startsWith(folder + path.sep)) throw new Error(`${wanted} is outside of its folder.`);
  return [TYPES[path.extname(file)] ?? 'application/octet-stream', await readFile(file)];
}

export async function serve(site: Site): Promise<{ url: string; close(): void }> {
  const server = createServer((request, response) => {
    contentOf(site, request.url ?? '/').then(
      ([type, body]) => {
        const headers = { 'Content-Type': type, 'Content-Length': Buffer.byteLength(body) };
        response.writeHead(200, { ...headers, ...(site.isolated && ISOLATION) }).end(body);
      },
      () => response.writeHead(404).end(),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    close: () => server.close().closeAllConnections(),
  };
}
