// What an app does with the backend's context, in Node and in a browser. Each scene gives plain data.
import * as tf from '@isotensor/core';
import { getWebGlContext } from '@isotensor/backend-webgl';
import { errorOf } from './devices';

/** Two rows of three texels that hold 0 to 23, with the filters that a texture starts with. */
function appTexture(gl) {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(
    gl.TEXTURE_2D,
    0,
    gl.RGBA32F,
    3,
    2,
    0,
    gl.RGBA,
    gl.FLOAT,
    new Float32Array(24).map((_, i) => i),
  );
  return texture;
}

export const sharingScenes = {
  async fromTexture(channels, size, dtype) {
    const gl = getWebGlContext();
    const texture = appTexture(gl);
    const x = tf.tensor({ texture, height: 2, width: 3, channels }, [size], dtype);
    gl.deleteTexture(texture);
    return [...(await x.data())];
  },

  toTexture(dtype, customTexShape) {
    const gl = getWebGlContext();
    const { texture, texShape, tensorRef } = tf.range(1, 10, 1, dtype).dataToGPU({ customTexShape });
    const texels = new Float32Array(4 * texShape[0] * texShape[1]);
    const framebuffer = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    gl.readPixels(0, 0, texShape[1], texShape[0], gl.RGBA, gl.FLOAT, texels);
    gl.deleteFramebuffer(framebuffer);
    const last = tensorRef.dataSync()[8];
    tensorRef.dispose();
    return { texShape, texels: [...texels], last, isDeleted: !gl.isTexture(texture) };
  },

  async refusals() {
    const gl = getWebGlContext();
    const data = { texture: appTexture(gl), height: 2, width: 3 };
    const x = tf.range(0, 9);
    const before = tf.memory();
    const errors = await Promise.all(
      [
        () => tf.tensor({ ...data, texture: {} }, [4]),
        () => tf.tensor({ ...data, width: 0.5 }, [4]),
        () => tf.tensor({ ...data, channels: 'RR' }, [4]),
        () => x.dataToGPU({ customTexShape: [1, 2] }),
      ].map(errorOf),
    );
    return { errors, leaked: tf.memory().numBytesInGPU - before.numBytesInGPU };
  },

  /** The app leaves a state in which none of our draws and uploads would work, and finds it again. */
  async hostileState() {
    const gl = getWebGlContext();
    const switches = [gl.SCISSOR_TEST, gl.BLEND, gl.CULL_FACE];
    gl.activeTexture(gl.TEXTURE1);
    const texture = appTexture(gl);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    const setUp = (isHostile) => {
      for (const name of switches) gl[isHostile ? 'enable' : 'disable'](name);
      gl.cullFace(gl.FRONT_AND_BACK);
      gl.scissor(0, 0, 0, 0);
      gl.viewport(1, 2, 3, 4);
      gl.colorMask(true, !isHostile, true, true);
      gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, isHostile);
      gl.pixelStorei(gl.PACK_SKIP_PIXELS, Number(isHostile));
    };
    const look = () =>
      [
        ...[gl.ACTIVE_TEXTURE, gl.CURRENT_PROGRAM, gl.FRAMEBUFFER_BINDING, gl.READ_FRAMEBUFFER_BINDING],
        ...[gl.VIEWPORT, gl.COLOR_WRITEMASK, gl.UNPACK_FLIP_Y_WEBGL, gl.PACK_SKIP_PIXELS, ...switches],
      ].map((name) => gl.getParameter(name));
    setUp(true);
    const before = look();
    const x = Float32Array.from({ length: 5000 }, (_, i) => i);
    const sum = tf.add(x, x);
    const isRight = [await sum.data(), tf.add(x, x).dataSync()].every((y) =>
      y.every((value, i) => value === 2 * i),
    );
    const isRestored =
      look().every((value, i) => value === before[i] || (value?.length && `${value}` === `${before[i]}`)) &&
      gl.getParameter(gl.TEXTURE_BINDING_2D) === texture;
    setUp(false);
    return { isRight, isRestored, error: gl.getError() };
  },
};
