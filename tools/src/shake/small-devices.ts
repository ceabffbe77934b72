// A software GPU would take all of the machine's memory before it refused any. These give each device a budget.
import { createRequire } from 'node:module';
import * as tf from '@isotensor/core';

const BUDGET = 2 ** 28;
/** WebGL asks at once only after an allocation of this size. A smaller one that fails costs the device. */
export const CHECKED_BYTES = 2 ** 24;

const isOverBudget = (bytes: number): boolean => (tf.memory().numBytesInGPUAllocated ?? 0) + bytes > BUDGET;

interface Connection {
  create(id: number, bytes: number): boolean;
}

/** Before the backend starts. A real CUDA device refuses by itself. */
export function shrinkCudaStandIn(): void {
  const { ISOTENSOR_CUDA_DRIVER: driver } = process.env;
  if (driver) createRequire(import.meta.url)(driver).replace?.({ memoryBytes: BUDGET });
}

/** Makes the running instance of the active backend refuse as its device would. */
export function limitActiveDevice(): void {
  const { connection, gl } = tf.backend() as { connection?: Connection; gl?: WebGL2RenderingContext };
  if (connection) {
    const { create } = connection;
    connection.create = (id, bytes) => !isOverBudget(bytes) && create(id, bytes);
  } else if (gl) {
    const [texStorage2D, getError] = [gl.texStorage2D.bind(gl), gl.getError.bind(gl)];
    const errors: number[] = [];
    gl.getError = () => errors.pop() ?? getError();
    gl.texStorage2D = (target, levels, format, width, height) => {
      // The texture is counted already.
      if (16 * width * height >= CHECKED_BYTES && isOverBudget(0)) errors.push(gl.OUT_OF_MEMORY);
      else texStorage2D(target, levels, format, width, height);
    };
  }
}
