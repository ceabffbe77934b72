// What browser.test.ts has Chromium do. Each scene gives plain data for the test to judge.
import * as tf from '@isotensor/core';
import '@isotensor/backend-cpu';
import { configureWebGl, getWebGlContext } from '@isotensor/backend-webgl';
import { errorOf, LIKE_HARDWARE, registerDevice } from './devices';
import { differenceOn } from './programs';
import { sharingScenes } from './sharing';

registerDevice('hardware', LIKE_HARDWARE);

const [WIDTH, HEIGHT] = [37, 5];
const BYTES = Uint8ClampedArray.from(
  { length: 4 * WIDTH * HEIGHT },
  (_, i) => Math.imul(i, 0x9e3779b1) >>> 24,
);
const OPAQUE = BYTES.map((byte, i) => (i % 4 === 3 ? 255 : byte));

function canvasOf(bytes, canvas = new OffscreenCanvas(1, 1)) {
  [canvas.width, canvas.height] = [WIDTH, HEIGHT];
  canvas.getContext('2d').putImageData(new ImageData(bytes, WIDTH), 0, 0);
  return canvas;
}

const elementOf = (bytes) => canvasOf(bytes, document.createElement('canvas'));

const SOURCES = {
  canvas: elementOf,
  'offscreen canvas': canvasOf,
  bitmap: (bytes) => createImageBitmap(new ImageData(bytes, WIDTH), { premultiplyAlpha: 'none' }),
  'video frame': (bytes) => new VideoFrame(canvasOf(bytes), { timestamp: 0 }),
  async 'stretched image'(bytes) {
    const image = new Image(2 * WIDTH, HEIGHT);
    image.src = elementOf(bytes).toDataURL();
    return image.decode().then(() => image);
  },
  async video(bytes) {
    const [canvas, video] = [elementOf(bytes), document.createElement('video')];
    [video.muted, video.srcObject] = [true, canvas.captureStream()];
    const painting = setInterval(() => canvasOf(bytes, canvas), 20);
    await Promise.all([video.play(), new Promise((shown) => video.requestVideoFrameCallback(shown))]);
    clearInterval(painting);
    return video;
  },
};

const eventOf = (target, name) =>
  new Promise((resolve) => target.addEventListener(name, (event) => resolve(event.preventDefault())));

/** A browser's answers about programs that stay unlinked until `isLinked` says otherwise. */
function withSlowLinking(gl, isLinked) {
  const { getExtension, getProgramParameter } = gl;
  const counts = { links: 0, stalls: 0 };
  const extension = { COMPLETION_STATUS_KHR: 0x91b1 };
  gl.getExtension = (name) =>
    name === 'KHR_parallel_shader_compile' ? extension : getExtension.call(gl, name);
  gl.linkProgram = (program) => (
    counts.links++,
    WebGL2RenderingContext.prototype.linkProgram.call(gl, program)
  );
  gl.getProgramParameter = (program, name) => {
    if (name === extension.COMPLETION_STATUS_KHR) return isLinked();
    counts.stalls += Number(!isLinked());
    return getProgramParameter.call(gl, program, name);
  };
  return counts;
}

async function loseContext() {
  const gl = getWebGlContext();
  const [lost, control] = [eventOf(gl.canvas, 'webglcontextlost'), gl.getExtension('WEBGL_lose_context')];
  control.loseContext();
  await lost;
  return control;
}

async function startOn(context) {
  await loseContext();
  configureWebGl({ context });
  await tf.setBackend('webgl');
}

const scenes = {
  ...sharingScenes,
  program: differenceOn,

  async picture(kind, isOpaque, channels) {
    const source = await SOURCES[kind](isOpaque ? OPAQUE : BYTES);
    const { numDispatches } = tf.memory();
    const pixels = tf.browser.fromPixels(source, channels);
    const draws = tf.memory().numDispatches - numDispatches;
    await tf.setBackend('cpu');
    const expected = tf.browser.fromPixels(source, channels).dataSync();
    source.close?.();
    // A canvas holds the colours of a faint pixel less finely.
    const opacity = (i) => (isOpaque || i % 4 === 3 ? 1 : BYTES[i | 3] / 255);
    const errors = (await pixels.data()).map((value, i) =>
      Math.round(Math.abs(value - expected[i]) * opacity(i)),
    );
    return { draws, error: Math.max(...errors) };
  },

  async linking() {
    let isLinked = false;
    const gl = new OffscreenCanvas(1, 1).getContext('webgl2');
    const counts = withSlowLinking(gl, () => isLinked);
    await startOn(gl);
    // The second upload goes to the texture of the first, which a waiting draw has yet to read.
    const results = [1.5, 2.5].map((x) => tf.tidy(() => tf.neg(tf.floor([x]))));
    const reading = Promise.all(results.map((result) => result.data()));
    await new Promise((resolve) => setTimeout(resolve, 20));
    const waiting = { ...counts };
    isLinked = true;
    const values = (await reading).map(([value]) => value);
    isLinked = false;
    values.push(tf.ceil([2.5]).dataSync()[0]);
    await startOn(undefined);
    return { waiting, values, counts };
  },

  async loss(read) {
    const x = tf.neg([1, 2]);
    const pending = errorOf(() => x.data());
    await loseContext();
    const errors = [await pending, await errorOf(() => x[read]()), await errorOf(() => tf.neg([1]))];
    return { errors, restarted: await tf.setBackend('webgl'), after: [...tf.neg([3]).dataSync()] };
  },

  async restoredContext() {
    const gl = new OffscreenCanvas(1, 1).getContext('webgl2');
    await startOn(gl);
    const x = tf.neg([1, 2]);
    const control = await loseContext();
    await new Promise((resolve) => setTimeout(resolve));
    await Promise.all([eventOf(gl.canvas, 'webglcontextrestored'), control.restoreContext()]);
    const error = await errorOf(() => x.dataSync());
    await tf.setBackend('webgl');
    const result = { error, isUsed: getWebGlContext() === gl, after: [...(await tf.neg([3]).data())] };
    await startOn(undefined);
    return result;
  },
};

export default async function play([scene, ...args]) {
  if (!(await tf.setBackend('webgl'))) throw new Error('WebGL did not start.');
  return scenes[scene](...args);
}
