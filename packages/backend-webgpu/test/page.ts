// What browser.test.ts has Chromium do. Each scene gives plain data for the test to judge.
import * as tf from '@isotensor/core';
import '@isotensor/backend-cpu';
import { configureWebGpu, getWebGpuDevice } from '@isotensor/backend-webgpu';
import { errorOf, sharingScenes } from './sharing';

const [WIDTH, HEIGHT] = [70, 3];
const COLOURS = Uint8ClampedArray.from({ length: 4 * WIDTH * HEIGHT }, (_, i) =>
  i % 4 === 3 ? 255 : (i * 37) % 256,
);

function painted(canvas) {
  Object.assign(canvas, { width: WIDTH, height: HEIGHT });
  canvas.getContext('2d').putImageData(new ImageData(COLOURS, WIDTH), 0, 0);
  return canvas;
}

async function image(size = {}) {
  const element = Object.assign(new Image(), {
    src: painted(document.createElement('canvas')).toDataURL(),
    ...size,
  });
  await element.decode();
  return element;
}

async function video() {
  const canvas = painted(document.createElement('canvas'));
  const element = Object.assign(document.createElement('video'), {
    srcObject: canvas.captureStream(),
    muted: true,
  });
  const timer = setInterval(() => painted(canvas), 20);
  await element.play();
  await new Promise((resolve) => element.requestVideoFrameCallback(resolve));
  clearInterval(timer);
  return element;
}

const PICTURES = {
  canvas: () => painted(document.createElement('canvas')),
  'offscreen canvas': () => painted(new OffscreenCanvas(1, 1)),
  bitmap: () => createImageBitmap(new ImageData(COLOURS, WIDTH)),
  'video frame': () => new VideoFrame(painted(new OffscreenCanvas(1, 1)), { timestamp: 0 }),
  image,
  'image shown at twice its size': () => image({ width: 2 * WIDTH, height: 2 * HEIGHT }),
  video,
  'canvas with no context': () => new OffscreenCanvas(2, 2),
};

const scenes = {
  ...sharingScenes(getWebGpuDevice),

  /** How many of `size` scrambled words come back changed. */
  bits(size) {
    const words = Int32Array.from({ length: size }, (_, i) => Math.imul(i + 1, 0x9e3779b1));
    const back = tf.tidy(() => tf.reverse(tf.tensor(new Float32Array(words.buffer))).dataSync());
    return new Int32Array(back.buffer).reverse().filter((word, i) => word !== words[i]).length;
  },

  async picture(kind, channels) {
    const source = await PICTURES[kind]();
    const pixels = tf.browser.fromPixels(source, channels);
    const stayedOnDevice = tf.backend().peek(pixels.dataId) === undefined;
    const found = await pixels.data();
    await tf.setBackend('cpu');
    const expected = tf.browser.fromPixels(source, channels).dataSync();
    source.close?.();
    const error = Math.max(...found.map((value, i) => Math.abs(value - expected[i])));
    return { shape: pixels.shape, stayedOnDevice, error };
  },

  /** Its shaders are new, so the picture's commands wait while the canvas is cleared. */
  async pictureThatChanges() {
    const canvas = painted(new OffscreenCanvas(1, 1));
    tf.atanh(tf.ones([2]));
    const pixels = tf.browser.fromPixels(canvas, 4);
    canvas.getContext('2d').clearRect(0, 0, WIDTH, HEIGHT);
    return (await pixels.data()).every((value, i) => value === COLOURS[i]);
  },

  /** How many pipelines were made in each way, and the results. */
  async compiling() {
    const device = getWebGpuDevice();
    const counts = { createComputePipeline: 0, createComputePipelineAsync: 0 };
    for (const name in counts)
      device[name] = (given) => (counts[name]++, GPUDevice.prototype[name].call(device, given));
    await tf.precompile(() => tf.floor(tf.ceil(tf.tensor([0.5]))));
    const ahead = { ...counts };
    const warm = tf.floor(tf.ceil(tf.tensor([1.5]))).dataSync()[0];
    const cold = tf.round(tf.tensor([2.75])).dataSync()[0];
    return { ahead, counts, warm, cold };
  },

  async loss(cause, read) {
    const device = getWebGpuDevice();
    const x = tf.neg(tf.tensor([1, 2]));
    tf.neg(x).dataSync();
    if (cause === 'destroyed') device.destroy();
    else {
      // The browser drops this copy, and tells of it only later.
      const buffer = device.createBuffer({ size: 8, usage: GPUBufferUsage.COPY_SRC });
      buffer.destroy();
      tf.tensor({ buffer }, [2]);
    }
    const error = await errorOf(() => x[read]());
    const restarted = await tf.setBackend('webgpu');
    return { error, restarted, after: [...tf.neg(tf.tensor([3])).dataSync()] };
  },

  async ownDevice() {
    const early = await errorOf(() => configureWebGpu({ powerPreference: 'low-power' }));
    getWebGpuDevice().destroy();
    await getWebGpuDevice().lost;
    const device = await (await navigator.gpu.requestAdapter()).requestDevice();
    configureWebGpu({ device });
    await tf.setBackend('webgpu');
    const isUsed = getWebGpuDevice() === device;
    const values = [...tf.neg(tf.tensor([3])).dataSync()];
    const { maxStorageBufferBindingSize } = device.limits;
    const tooLarge = await errorOf(() => tf.fill([maxStorageBufferBindingSize / 4 + 1], 1));
    device.destroy();
    await device.lost;
    const warning = await warningOfStart();
    configureWebGpu({ device: undefined });
    return { early, isUsed, values, tooLarge, warning };
  },

  async missing(gpu) {
    getWebGpuDevice().destroy();
    await getWebGpuDevice().lost;
    Object.defineProperty(navigator, 'gpu', {
      configurable: true,
      value: gpu && { requestAdapter: async () => null },
    });
    const warning = await warningOfStart();
    await tf.ready();
    delete navigator.gpu;
    return { warning, backend: tf.getBackend() };
  },
};

async function warningOfStart() {
  const { warn } = console;
  let warning;
  console.warn = (text) => (warning = text);
  await tf.setBackend('webgpu');
  console.warn = warn;
  return warning;
}

export default async function play([scene, ...args]) {
  if (!(await tf.setBackend('webgpu'))) throw new Error('WebGPU did not start.');
  return scenes[scene](...args);
}
