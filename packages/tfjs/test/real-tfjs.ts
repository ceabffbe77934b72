import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

/**
 * Calls an export of a CommonJS file with the real TensorFlow.js and more arguments, and gives its result through
 * JSON. That takes a process of its own, since the two libraries keep their engines under one global name.
 */
export async function onRealTfjs(file: string, name: string, ...args: unknown[]) {
  const script = `
    console.warn = () => {};
    const tf = Object.assign({}, ...['core', 'backend-cpu', 'backend-wasm', 'converter', 'layers'].map((part) =>
      require('@tensorflow/tfjs-' + part)));
    const [file, name, args] = JSON.parse(process.argv[1]);
    tf.setBackend('cpu').then(() => require(file)[name](tf, ...args)).then((result) =>
      process.stdout.write(JSON.stringify(result)));`;
  const options = { cwd: __dirname, maxBuffer: 2 ** 26 };
  const argv = ['-e', script, JSON.stringify([file, name, args])];
  return JSON.parse((await promisify(execFile)(process.execPath, argv, options)).stdout);
}
