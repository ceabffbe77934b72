// Where the backend's context comes from.
import type { GL } from './gl/traits';

/** The canvas is never shown, so it needs none of what would cost memory. */
export const ATTRIBUTES: WebGLContextAttributes = {
  alpha: false,
  antialias: false,
  depth: false,
  stencil: false,
  powerPreference: 'high-performance',
};

export function hasCanvas(): boolean {
  return typeof WebGL2RenderingContext !== 'undefined';
}

export function openCanvasContext(): GL {
  // Some browsers have an OffscreenCanvas without WebGL.
  const gl = hasCanvas()
    ? ((globalThis.OffscreenCanvas && new OffscreenCanvas(1, 1).getContext('webgl2', ATTRIBUTES)) ??
      globalThis.document?.createElement('canvas').getContext('webgl2', ATTRIBUTES))
    : undefined;
  if (gl) return gl;
  throw new Error(
    'There is no WebGL 2 here. Use a current browser with hardware acceleration switched on, ' +
      'or else @isotensor/backend-cpu.',
  );
}

/** A browser allows a page only a few contexts, and would keep this one until it is collected. */
export function closeContext(gl: GL): void {
  gl.getExtension('WEBGL_lose_context')?.loseContext();
  (gl.getExtension('STACKGL_destroy_context') as { destroy(): void } | null)?.destroy();
}
