// Runs a module in a page of a headless Chromium, or in a Web Worker of that page.
import type { Browser, Page } from 'playwright-core';
import { bundleForBrowser } from './bundle';
import type { Entry, Packages } from './bundle';
import { launch } from './launch';
import type { LaunchOptions } from './launch';
import { SCRIPT_PATH, serve } from './server';

export interface PageOptions {
  /** Whether the page is cross-origin isolated, and so has SharedArrayBuffer. */
  readonly isolated?: boolean;
  readonly worker?: boolean;
  /** The source, unless given. */
  readonly packages?: Packages;
  /** Folders to serve: with `{ models: folder }`, the page can fetch `/models/FILE`. */
  readonly folders?: Readonly<Record<string, string>>;
  /** Gets what the entry passes to `send`. */
  onMessage?(message: unknown): void;
  /** Gets each line of the page's console, and its uncaught errors. Prints them, unless given. */
  onConsole?(text: string): void;
}

export interface Tab {
  /** Calls the entry's default export. The module keeps its state between calls. */
  call<Result>(argument?: unknown): Promise<Result>;
  close(): Promise<void>;
}

type Main = (argument: unknown, send: (message: unknown) => void) => unknown;

// These two are texts, so that no compiler rewrites them for Node. Each leaves a `Main` in the page.
const IN_PAGE = `import('${SCRIPT_PATH}').then((module) => { globalThis.main = module.default; })`;
const IN_WORKER = `new Promise((started, failed) => {
  const worker = new Worker('${SCRIPT_PATH}', { type: 'module' });
  let call = { reject: failed };
  worker.onerror = (event) => call.reject(new Error(event.message ?? 'The worker did not load.'));
  worker.onmessage = ({ data }) => {
    if (data.started) started();
    else if ('message' in data) call.send(data.message);
    else if ('error' in data) call.reject(new Error(data.error));
    else call.resolve(data.result);
  };
  globalThis.main = (argument, send) => new Promise((resolve, reject) => {
    call = { resolve, reject, send };
    worker.postMessage(argument);
  });
})`;

async function load(page: Page, url: string, options: PageOptions): Promise<void> {
  const { onConsole = (text) => process.stderr.write(`${text}\n`), onMessage = () => {} } = options;
  page.on('console', (line) => onConsole(line.text()));
  page.on('pageerror', (error) => onConsole(`Uncaught ${error.stack ?? error.message}`));
  await page.exposeFunction('sendToNode', onMessage);
  await page.goto(url, { timeout: 0 });
  await page.evaluate(options.worker ? IN_WORKER : IN_PAGE);
}

export class Chromium {
  private constructor(private readonly browser: Browser) {}

  static async launch(options: LaunchOptions = {}): Promise<Chromium> {
    return new Chromium(await launch(options));
  }

  get version(): string {
    return this.browser.version();
  }

  /** Loads the entry in a fresh page, which shares no storage with any other. */
  async open(entry: Entry, options: PageOptions = {}): Promise<Tab> {
    const { isolated = false, packages = 'source', folders = {} } = options;
    const script = await bundleForBrowser(entry, packages);
    const page = await this.browser.newPage({ viewport: { width: 320, height: 240 } });
    const server = await serve({ script, isolated, folders });
    page.on('close', server.close);
    await load(page, server.url, options).catch(async (error: unknown) => {
      await page.close();
      throw error;
    });
    return {
      call: <Result>(argument?: unknown) =>
        page.evaluate((given) => {
          const { main, sendToNode } = globalThis as unknown as { main: Main; sendToNode: () => void };
          return main(given, sendToNode) as Result;
        }, argument),
      close: () => page.close(),
    };
  }

  /** Calls the entry once, in a fresh page. */
  async run<Result>(entry: Entry, options: PageOptions & { argument?: unknown } = {}): Promise<Result> {
    const tab = await this.open(entry, options);
    try {
      return await tab.call<Result>(options.argument);
    } finally {
      await tab.close();
    }
  }

  close(): Promise<void> {
    return this.browser.close();
  }
}

/** Starts Chromium, calls the entry once, and ends Chromium. */
export async function runInChromium<Result>(
  entry: Entry,
  options: LaunchOptions & PageOptions & { argument?: unknown } = {},
): Promise<Result> {
  const chromium = await Chromium.launch(options);
  try {
    return await chromium.run<Result>(entry, options);
  } finally {
    await chromium.close();
  }
}
