// The insides of TensorFlow.js's backends, which ours do not have. A library that merely imports one still
// loads, and one that calls it is told why that fails.

type Insides = Readonly<Record<string, (...args: unknown[]) => never>>;

function refuse(name: string): never {
  throw new Error(
    `${name} is part of TensorFlow.js's own backends, and Isotensor has no such thing. Use ops instead, or ` +
      'write a kernel with @isotensor/kernels, which runs on every backend.',
  );
}

function insides(namespace: string): Insides {
  // `await`, test runners and consoles probe objects for names such as `then` and `toJSON`.
  const isProbe = (name: string): boolean => /^(then|toJSON|asymmetricMatch|[_$@].*)$/.test(name);
  return new Proxy(
    {},
    {
      get: (target, name) =>
        typeof name === 'symbol' || name in target || isProbe(name)
          ? Reflect.get(target, name)
          : () => refuse(`${namespace}.${name}`),
    },
  );
}

/** The kernels of TensorFlow.js's CPU backend. Calling one throws. */
export const shared = insides('shared');
/** Helpers of TensorFlow.js's WebGL backend. Calling one throws. */
export const gpgpu_util = insides('gpgpu_util');
/** Helpers of TensorFlow.js's WebGL backend. Calling one throws. */
export const webgl_util = insides('webgl_util');
/** Helpers of TensorFlow.js's WebGPU backend. Calling one throws. */
export const webgpu_util = insides('webgpu_util');

/** No backend of ours is an instance of this, and `new` throws. */
export class WebGPUBackend {
  readonly device: object = refuse('WebGPUBackend');
}

/** A shader for TensorFlow.js's WebGL backend. Ours cannot run one. */
export interface GPGPUProgram {
  variableNames: string[];
  outputShape: number[];
  userCode: string;
}
