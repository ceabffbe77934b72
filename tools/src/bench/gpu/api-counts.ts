// Counts work at the WebGPU and WebGL API, so that every library is measured alike.

export interface Counts {
  /** Compute dispatches and draw calls. */
  dispatches: number;
  /** The different pipelines or programs that they ran. */
  shadersUsed: number;
  shadersCompiled: number;
}

let [dispatches, shadersCompiled] = [0, 0];
let bound: unknown;
const used = new Set<unknown>();

function watch(className: string, methods: string[], see: (first: unknown) => void): void {
  const { prototype } = Reflect.get(globalThis, className) ?? {};
  for (const name of methods.filter((each) => prototype?.[each])) {
    const original = prototype[name];
    prototype[name] = function (this: unknown, ...args: unknown[]): unknown {
      see(args[0]);
      return original.apply(this, args);
    };
  }
}

function dispatch(): void {
  dispatches++;
  used.add(bound);
}

/** Call it once, before any backend starts. */
export function startCounting(): void {
  const [bind, compile] = [(shader: unknown) => (bound = shader), () => shadersCompiled++];
  const pipelines = ['createComputePipeline', 'createRenderPipeline'].flatMap((name) => [
    name,
    `${name}Async`,
  ]);
  watch('GPUDevice', pipelines, compile);
  watch('GPUComputePassEncoder', ['setPipeline'], bind);
  watch('GPUComputePassEncoder', ['dispatchWorkgroups', 'dispatchWorkgroupsIndirect'], dispatch);
  watch('GPURenderPassEncoder', ['setPipeline'], bind);
  watch('GPURenderPassEncoder', ['draw', 'drawIndexed'], dispatch);
  const draws = ['drawArrays', 'drawElements'].flatMap((name) => [name, `${name}Instanced`]);
  watch('WebGL2RenderingContext', ['linkProgram'], compile);
  watch('WebGL2RenderingContext', ['useProgram'], bind);
  watch('WebGL2RenderingContext', draws, dispatch);
}

/** The counts since this was last called. */
export function takeCounts(): Counts {
  const counts = { dispatches, shadersUsed: used.size, shadersCompiled };
  dispatches = shadersCompiled = 0;
  used.clear();
  return counts;
}
