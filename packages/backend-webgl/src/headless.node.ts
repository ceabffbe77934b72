// A context in Node, from headless-gl. That is loaded only when the backend starts, and may be missing.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { ATTRIBUTES } from './context';
import type { GL } from './gl/traits';

type CreateContext = (width: number, height: number, options: object) => GL | null;

const INSTALL = 'npm install gl@9.0.0-rc.10';

function loadHeadless(): CreateContext {
  // An app that is bundled as an ES module has no `__filename`.
  const from = typeof __filename === 'string' ? __filename : join(process.cwd(), 'index.js');
  try {
    return createRequire(from)('gl');
  } catch (cause) {
    const [reason] = String((cause as Error).message).split('\n');
    const message = reason.includes("module 'gl'")
      ? `WebGL in Node needs the package gl: ${INSTALL}`
      : `The package gl did not load (${reason}). It can serve only one thread of a process. If it is not ` +
        `built, install a C++ compiler and the headers of X11, and run: npm rebuild gl`;
    throw new Error(message, { cause });
  }
}

export function openHeadlessContext(): GL {
  const gl = loadHeadless()(1, 1, { ...ATTRIBUTES, createWebGL2Context: true });
  if (gl && 'texStorage2D' in gl) return gl;
  if (gl) throw new Error(`This version of the package gl has no WebGL 2: ${INSTALL}`);
  if (process.platform === 'linux' && !process.env.DISPLAY) {
    throw new Error(
      'WebGL in Node needs a display. Install xvfb and libgl1-mesa-dri, and run: xvfb-run -a node …',
    );
  }
  throw new Error(
    'The package gl could not open a WebGL 2 context. It needs a working display, and a driver with ' +
      'OpenGL 3.3 or OpenGL ES 3.0, such as libgl1-mesa-dri on Debian.',
  );
}
