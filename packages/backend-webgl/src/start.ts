import { activeBackend, fail } from '@isotensor/core/backend';
import { openCanvasContext } from './context';
import type { GL } from './gl/traits';
import { InteropBackend } from './interop/backend';

export interface WebGlOptions {
  /** The app's own WebGL 2 context, so that tensors and the app can share textures. */
  context?: object;
}

/** @internal Its type would make users of Node load the DOM library. */
export const settings = {
  /** Makes a context, where the app gives none. */
  open: openCanvasContext,
  given: undefined as GL | undefined,
  running: undefined as InteropBackend | undefined,
};

/** @internal */
export function start(): InteropBackend {
  const { given } = settings;
  if (given?.isContextLost())
    throw new Error(
      'The context given to configureWebGl is lost. Wait until it is restored, or give another.',
    );
  return (settings.running = new InteropBackend(given ?? settings.open(), given !== undefined));
}

/**
 * Sets options of the WebGL backend, before it starts or after it has lost its context.
 * @example configureWebGl({ context: document.createElement('canvas').getContext('webgl2')! });
 */
export function configureWebGl(options: WebGlOptions): void {
  const context = options.context as GL | null | undefined;
  if (context !== undefined && typeof context?.texStorage2D !== 'function')
    throw new Error(
      "configureWebGl: context must be a WebGL 2 context, as canvas.getContext('webgl2') gives.",
    );
  if (settings.running?.isLost === false)
    throw new Error(
      'configureWebGl: the backend has started. Call this before ready(), setBackend() or any op.',
    );
  settings.given = context ?? undefined;
}

/**
 * The context of the WebGL backend, which must be the active one. Its textures can become tensors, and the reverse.
 * @example
 * await setBackend('webgl');
 * const gl = getWebGlContext<WebGL2RenderingContext>();
 */
export function getWebGlContext<Context = object>(): Context {
  const backend = activeBackend();
  if (!(backend instanceof InteropBackend)) fail("getWebGlContext: await setBackend('webgl') first");
  return backend.share() as Context;
}
