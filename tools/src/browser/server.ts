// Serves a page on loopback: one that is made of a script and some folders, or a folder that is a whole site.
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
  '.html': 'text/html',
  '.css': 'text/css',
  '.txt': 'text/plain; charset=utf-8',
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

type Content = [type: string, body: string | Buffer];

export interface Server {
  readonly url: string;
  close(): void;
}

async function fileOf(folder: string, parts: string[]): Promise<Content> {
  const file = path.join(path.resolve(folder), ...parts);
  if (!file.startsWith(path.resolve(folder) + path.sep)) throw new Error(`${file} is outside of its folder.`);
  return [TYPES[path.extname(file)] ?? 'application/octet-stream', await readFile(file)];
}

async function listen(
  contentOf: (wanted: string) => Promise<Content>,
  isolated: boolean,
  port = 0,
): Promise<Server> {
  const server = createServer(async ({ url = '/' }, response) => {
    try {
      const [type, body] = await contentOf(decodeURIComponent(new URL(url, 'http://localhost').pathname));
      const headers = { 'Content-Type': type, 'Content-Length': Buffer.byteLength(body) };
      response.writeHead(200, { ...headers, ...(isolated && ISOLATION) }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    close: () => server.close().closeAllConnections(),
  };
}

export function serve({ script, isolated, folders }: Site): Promise<Server> {
  return listen(async (wanted) => {
    if (wanted === '/') return [TYPES['.html'], PAGE];
    if (wanted === SCRIPT_PATH) return [TYPES['.js'], script];
    const [, name, ...rest] = wanted.split('/');
    return fileOf(folders[name], rest);
  }, isolated);
}

/** Serves a folder as a static host would. Without a port, it takes any that is free. */
export function serveFolder(folder: string, { isolated = false, port = 0 } = {}): Promise<Server> {
  return listen((wanted) => fileOf(folder, [wanted.replace(/\/$/, '/index.html')]), isolated, port);
}
