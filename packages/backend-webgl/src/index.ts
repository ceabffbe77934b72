import { registerBackend } from '@isotensor/core';
import { registerKernels } from '@isotensor/kernels';
import { start } from './start';

export { configureWebGl, getWebGlContext } from './start';
export type { WebGlOptions } from './start';

if (registerBackend('webgl', start, 2)) registerKernels('webgl');
