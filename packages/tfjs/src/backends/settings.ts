import type { WebGlOptions } from '@isotensor/backend-webgl';

/** What depends on the platform. Its entry fills this in. */
export const settings = {
  configureWebGl(_options: WebGlOptions): void {
    throw new Error('WebGL in Node needs the package gl: npm install gl@9.0.0-rc.10');
  },
};
