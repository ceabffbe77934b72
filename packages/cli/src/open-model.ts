import { dispose, type Tensor } from '@isotensor/core';
import { loadModel, type LoadOptions, type Model } from '@isotensor/models';
import type { ModelOptions } from './options';
import type { Advance, Terminal } from './report/terminal';

export function loadOptions({ signature, tag, from, to }: ModelOptions, advance: Advance): LoadOptions {
  return {
    signature,
    tags: tag,
    inputs: from,
    outputs: to,
    onProgress: ({ loaded, total }) => advance(loaded, total),
  };
}

/** A URL's password and query often hold a secret. */
export function sourceName(source: string): string {
  if (!/^https?:\/\//i.test(source) || !URL.canParse(source)) return source;
  const { origin, pathname } = new URL(source);
  return origin + pathname;
}

export async function timed<T>(action: () => Promise<T>): Promise<[result: T, milliseconds: number]> {
  const start = performance.now();
  return [await action(), performance.now() - start];
}

/** Loads a model onto the active backend, for as long as `use` takes. */
export async function withModel<T>(
  source: string,
  options: ModelOptions,
  terminal: Terminal,
  use: (model: Model, loadMilliseconds: number) => Promise<T>,
): Promise<T> {
  const [model, milliseconds] = await timed(() =>
    terminal.withProgress('Loading', (advance) => loadModel(source, loadOptions(options, advance))),
  );
  try {
    return await use(model, milliseconds);
  } finally {
    model.dispose();
  }
}

/** Hands the results of a run to `use`, and then frees them. */
export async function withResults<T>(
  running: Promise<Record<string, Tensor>>,
  use: (results: [string, Tensor][]) => Promise<T>,
): Promise<T> {
  const results = await running;
  try {
    return await use(Object.entries(results));
  } finally {
    dispose(results);
  }
}
