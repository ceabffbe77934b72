// Buffers that an app shares with the backend. These scenes are played in Chromium, and on an app's device in Node.
import * as tf from '@isotensor/core';

const [MAP_READ, COPY_SRC, COPY_DST, STORAGE] = [1, 4, 8, 128];

export async function errorOf(body) {
  try {
    await body();
  } catch (error) {
    return error.message;
  }
}

export function sharingScenes(getDevice) {
  function bufferOf(values, usage = STORAGE | COPY_SRC) {
    const buffer = getDevice().createBuffer({ size: values.byteLength, usage: usage | COPY_DST });
    getDevice().queue.writeBuffer(buffer, 0, values);
    return buffer;
  }

  async function valuesOf(buffer) {
    const staging = getDevice().createBuffer({ size: buffer.size, usage: MAP_READ | COPY_DST });
    const encoder = getDevice().createCommandEncoder();
    encoder.copyBufferToBuffer(buffer, 0, staging, 0, buffer.size);
    getDevice().queue.submit([encoder.finish()]);
    await staging.mapAsync(MAP_READ);
    return [...new Float32Array(staging.getMappedRange())];
  }

  return {
    async fromBuffer(size, zeroCopy) {
      const buffer = bufferOf(Int32Array.from({ length: size }, (_, i) => i + 1));
      const before = tf.memory().numBytesInGPU;
      const x = tf.tensor({ buffer, zeroCopy }, [size], 'int32');
      const isCopied = tf.memory().numBytesInGPU > before;
      const squares = tf.square(x);
      x.dispose();
      buffer.destroy();
      return { isCopied, squares: [...(await squares.data())] };
    },

    async toBuffer(size) {
      const x = tf.abs(tf.range(-size, 0));
      const { buffer, tensorRef } = x.dataToGPU();
      x.dispose();
      const values = await valuesOf(buffer);
      const doubled = [...(await tensorRef.mul(2).data())];
      tensorRef.dispose();
      // This error is the app's own, and must not be taken for the backend's.
      getDevice().pushErrorScope('validation');
      getDevice().queue.writeBuffer(buffer, 0, new Float32Array(size));
      const isDestroyed = (await getDevice().popErrorScope()) !== null;
      await tf.backend().finish();
      return { values, doubled, isDestroyed };
    },

    async badBuffers() {
      const four = new Float32Array(4);
      const mapped = getDevice().createBuffer({ size: 16, usage: COPY_SRC, mappedAtCreation: true });
      const errors = [];
      for (const [data, size] of [
        [{ buffer: bufferOf(four) }, 5],
        [{ buffer: bufferOf(four, STORAGE) }, 4],
        [{ buffer: bufferOf(four, COPY_SRC), zeroCopy: true }, 4],
        [{ buffer: mapped }, 4],
        [{ texture: {} }, 4],
      ])
        errors.push(await errorOf(() => tf.tensor(data, [size])));
      return errors;
    },
  };
}
