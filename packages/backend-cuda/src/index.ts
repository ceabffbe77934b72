// Outside of Node the backend never starts, so that one program can import it wherever it runs.
import { registerBackend } from '@isotensor/core';

export { configureCuda } from './options';
export type { CudaOptions } from './options';

registerBackend(
  'cuda',
  () => {
    throw new Error("CUDA can be reached only from Node. In a browser, use '@isotensor/backend-webgpu'.");
  },
  4,
);
