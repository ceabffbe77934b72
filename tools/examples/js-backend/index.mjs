// A whole backend in plain JavaScript. To test it: npx isotensor-conformance tools/examples/js-backend/index.mjs
import { KernelBackend, registerBackend } from '@isotensor/core';
import { registerKernels } from '@isotensor/kernels';
import { compile } from './emit.mjs';

const ARRAYS = { float32: Float32Array, int32: Int32Array, bool: Uint8Array };

/** @implements {import('@isotensor/kernels').Device} */
export class JavaScriptDevice extends KernelBackend {
  /** The values of each buffer, by its id. An id is any object of our choosing. */
  #buffers = new Map();
  /** A source is the same object whenever the code is the same, whatever the sizes of the tensors. */
  #compiled = new WeakMap();

  /** With this one method, `registerKernels` can give the backend every op. */
  run(source, size, dtype, buffers, args) {
    const output = new ARRAYS[dtype](size);
    if (size > 0) {
      if (!this.#compiled.has(source)) this.#compiled.set(source, compile(source));
      const inputs = buffers.map((dataId) => this.peek(dataId));
      this.#compiled.get(source)(output, inputs, args);
    }
    return this.#hold(output);
  }

  write(values) {
    return this.#hold(values.slice());
  }

  readSync(dataId) {
    return this.peek(dataId).slice();
  }

  peek(dataId) {
    if (!this.#buffers.has(dataId)) throw new Error('This buffer was freed, or belongs to another backend.');
    return this.#buffers.get(dataId);
  }

  disposeData(dataId) {
    this.#buffers.delete(dataId);
  }

  numDataIds() {
    return this.#buffers.size;
  }

  dispose() {
    this.#buffers.clear();
  }

  #hold(values) {
    const dataId = {};
    this.#buffers.set(dataId, values);
    return dataId;
  }
}

// The priority is below the CPU backend's, so this one runs only when it is asked for, or is alone.
if (registerBackend('js', () => new JavaScriptDevice(), 0)) registerKernels('js');

export default 'js';
