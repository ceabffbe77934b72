export type GL = WebGL2RenderingContext;

/** What the backend needs to know of a context. */
export interface Traits {
  /** Whether it is headless-gl's, which has only a part of WebGL 2. */
  readonly isHeadless: boolean;
  readonly renderer: string;
  readonly isSoftware: boolean;
  /** The longest side of a texture that can be drawn to: a power of two. */
  readonly maxSide: number;
  readonly maxBuffers: number;
  readonly maxWords: number;
  /** Mesa's software renderer ends a fragment's loops, without a word, after 65,535 turns in all. */
  readonly cutsLoops: boolean;
  /** SwiftShader takes three times as long for `texelFetch` as for `texture`. */
  readonly fetchesSlowly: boolean;
  /** With fewer elements a draw costs the same in any form, and the shader that is quickest to compile wins. */
  readonly fewElements: number;
}

const SOFTWARE = /swiftshader|llvmpipe|softpipe|lavapipe|software|basic render/i;

function rendererOf(gl: GL, isHeadless: boolean): string {
  // headless-gl answers the number with a fixed name, and passes the same in a string on to the driver.
  if (isHeadless) return gl.getParameter(String(gl.RENDERER) as unknown as number);
  const plain: string = gl.getParameter(gl.RENDERER);
  const debug = /^webkit/i.test(plain) && gl.getExtension('WEBGL_debug_renderer_info');
  return debug ? gl.getParameter(debug.UNMASKED_RENDERER_WEBGL) : plain;
}

export function traitsOf(gl: GL): Traits {
  const isHeadless = /stack-gl/.test(gl.getParameter(gl.VERSION));
  const renderer = rendererOf(gl, isHeadless);
  const side = Math.min(gl.getParameter(gl.MAX_TEXTURE_SIZE), ...gl.getParameter(gl.MAX_VIEWPORT_DIMS));
  return {
    isHeadless,
    renderer,
    isSoftware: SOFTWARE.test(renderer),
    maxSide: 2 ** Math.floor(Math.log2(side)),
    maxBuffers: gl.getParameter(gl.MAX_TEXTURE_IMAGE_UNITS),
    maxWords: 4 * gl.getParameter(gl.MAX_FRAGMENT_UNIFORM_VECTORS),
    cutsLoops: /llvmpipe|lavapipe/i.test(renderer),
    fetchesSlowly: /swiftshader/i.test(renderer),
    fewElements: 1024,
  };
}
