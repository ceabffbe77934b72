import type { bindGroupsOf, Layout, Uniforms } from './bind-groups';
import type { Commands, Direct, RING } from './commands';
import type { Compiling, turnsOf } from './turns';

export interface Server extends Commands, Direct {
  /** As `create`, but waits for the device's answer, so that a refusal does no harm. */
  tryCreate(buffer: number, bytes: number): Promise<boolean>;
  /** Whether the device owes it an answer. */
  isWaiting(): boolean;
}

export interface Hooks {
  /** Called once, at the first error or at the loss of the device. Nothing runs after that. */
  onFailure(reason: string): void;
  /** Adds to each command buffer. */
  beforeSubmit?(encoder: GPUCommandEncoder): void;
}

export interface ServerParts {
  readonly bindGroupsOf: typeof bindGroupsOf;
  readonly turnsOf: typeof turnsOf;
}

interface Shader extends Compiling {
  readonly layout: Layout;
}

/**
 * Carries out commands on a device. Node sends this function to a worker as text, so that no file has to be
 * found or bundled. It may therefore use nothing from outside of itself, and is handed its parts.
 */
export function serve(device: GPUDevice, ring: typeof RING, hooks: Hooks, parts: ServerParts): Server {
  const [MAP_READ, COPY_SRC, COPY_DST, STORAGE] = [1, 4, 8, 128];
  const MAX_SPARE_BYTES = 1 << 22;
  const { queue } = device;
  const buffers = new Map<number, GPUBufferBinding & { isOwn?: boolean }>();
  const shaders = new Map<number, Shader>();
  /** A buffer to read through, for each power of two. */
  const spares = new Map<number, GPUBuffer>();
  const bindingOf = (id: number): GPUBufferBinding => buffers.get(id) as GPUBufferBinding;
  const bufferOf = (id: number): GPUBuffer => bindingOf(id).buffer;
  const { layoutOf, uniformsOf, groupOf } = parts.bindGroupsOf(device, ring.windowBytes, bindingOf);
  const turns = parts.turnsOf(device, hooks.onFailure);
  const { backlog, fail, watched, drain, inTurn, awaited } = turns;
  const ringUniforms = uniformsOf(ring.bytes);
  const lists = new Map<number, { dispatches: Int32Array; uniforms: Uniforms }>();
  const offsets = new Uint32Array(1);
  let compiling = 0;

  function submit(record: Parameters<Direct['encode']>[0]): void {
    watched(() => {
      const encoder = device.createCommandEncoder();
      record(encoder, bufferOf);
      hooks.beforeSubmit?.(encoder);
      queue.submit([encoder.finish()]);
    });
  }

  /** `given` is the arguments for the ring, or else the buffers of a batch that was kept. */
  function runBatch(dispatches: Int32Array, uniforms: Uniforms, given: Int32Array): void {
    submit((encoder) => {
      const isKept = uniforms !== ringUniforms;
      if (!isKept) queue.writeBuffer(uniforms.buffer, 0, given);
      const ids: number[] = [];
      const pass = encoder.beginComputePass();
      for (let at = 0, last: Shader | undefined; at < dispatches.length; at += 3 + last.layout.count) {
        const shader = shaders.get(dispatches[at]) as Shader;
        if (shader !== last) pass.setPipeline(shader.pipeline as GPUComputePipeline);
        last = shader;
        offsets[0] = dispatches[at + 2];
        ids.length = shader.layout.count;
        for (let i = 0; i < ids.length; i++)
          ids[i] = isKept ? given[dispatches[at + 3 + i]] : dispatches[at + 3 + i];
        pass.setBindGroup(0, groupOf(uniforms, shader.layout, ids), offsets, 0, 1);
        pass.dispatchWorkgroups(dispatches[at + 1]);
      }
      pass.end();
    });
  }

  function runInTurn(dispatches: Int32Array, uniforms: Uniforms, given: Int32Array): void {
    const needs: Shader[] = [];
    for (let at = 0; at < dispatches.length && !turns.isStopped;) {
      const shader = shaders.get(dispatches[at]) as Shader;
      if (!shader.pipeline) needs.push(shader);
      at += 3 + shader.layout.count;
    }
    if (needs.length + backlog.length === 0) return runBatch(dispatches, uniforms, given);
    const copies = [dispatches.slice(), given.slice()];
    inTurn(() => runBatch(copies[0], uniforms, copies[1]), needs);
  }

  function create(id: number, size: number): void {
    const buffer = device.createBuffer({ size, usage: STORAGE | COPY_SRC | COPY_DST });
    buffers.set(id, { buffer, isOwn: true });
  }

  return {
    device,
    watched,
    isWaiting: () => compiling + turns.waiters.size > 0,
    compile(id, label, code, access) {
      watched(() => {
        const layout = layoutOf(access);
        const compute = { module: device.createShaderModule({ label, code }), entryPoint: 'main' };
        const shader: Shader = { layout, descriptor: { label, layout: layout.ofPipeline, compute } };
        shaders.set(id, shader);
        compiling++;
        device
          .createComputePipelineAsync(shader.descriptor)
          .finally(() => compiling--)
          .then(
            (pipeline) => {
              shader.pipeline ??= pipeline;
              drain();
            },
            // An error in the code is told better by the module than by the pipeline.
            (error) => turns.verdicts.then(() => fail(error)),
          );
      });
    },
    forget: (id) => inTurn(() => shaders.delete(id)),
    create(id, bytes) {
      watched(() => create(id, bytes));
      return true;
    },
    async tryCreate(id, bytes) {
      device.pushErrorScope('out-of-memory');
      create(id, bytes);
      return !((await device.popErrorScope()) && buffers.delete(id));
    },
    adopt: (id, binding) => void buffers.set(id, binding),
    destroy(id) {
      inTurn(() => {
        if (buffers.get(id)?.isOwn) bufferOf(id).destroy();
        buffers.delete(id);
      });
    },
    write(id, words) {
      const kept = backlog.length > 0 ? words.slice() : words;
      const write = (): void => queue.writeBuffer(bufferOf(id), 0, kept);
      // A small write fails only where its buffer could not be made, which has been seen.
      inTurn(words.length > 1024 ? () => watched(write) : write);
    },
    run: (dispatches, args) => runInTurn(dispatches, ringUniforms, args),
    keep(id, dispatches, args) {
      watched(() => {
        const uniforms = uniformsOf(args.byteLength);
        queue.writeBuffer(uniforms.buffer, 0, args);
        lists.set(id, { dispatches: dispatches.slice(), uniforms });
      });
    },
    replay(id, ids) {
      const list = lists.get(id);
      if (list) runInTurn(list.dispatches, list.uniforms, ids);
    },
    discard(id) {
      inTurn(() => {
        lists.get(id)?.uniforms.buffer.destroy();
        lists.delete(id);
      });
    },
    encode(record, after) {
      inTurn(() => {
        submit(record);
        after?.();
      });
    },
    force() {
      watched(() => {
        for (const { needs } of backlog)
          for (const shader of needs) shader.pipeline ??= device.createComputePipeline(shader.descriptor);
      });
      drain();
    },
    read: (id, words) =>
      awaited(async () => {
        const bytes = words.byteLength;
        const size = bytes > MAX_SPARE_BYTES ? bytes : 2 ** Math.ceil(Math.log2(Math.max(bytes, 256)));
        let staging = spares.get(size) as GPUBuffer;
        spares.delete(size);
        submit((encoder) => {
          staging ??= device.createBuffer({ size, usage: MAP_READ | COPY_DST });
          encoder.copyBufferToBuffer(bufferOf(id), 0, staging, 0, bytes);
        });
        await Promise.all([turns.verdicts, staging.mapAsync(MAP_READ, 0, bytes)]);
        new Int32Array(words.buffer, words.byteOffset, words.length).set(
          new Int32Array(staging.getMappedRange(0, bytes)),
        );
        staging.unmap();
        if (size > MAX_SPARE_BYTES || spares.has(size)) staging.destroy();
        else spares.set(size, staging);
      }),
    finish: () => awaited(() => Promise.all([turns.verdicts, queue.onSubmittedWorkDone()])),
    close() {
      turns.stop();
      for (const { buffer, isOwn } of buffers.values()) if (isOwn) buffer.destroy();
      for (const buffer of [ringUniforms.buffer, ...spares.values()]) buffer.destroy();
      for (const { uniforms } of lists.values()) uniforms.buffer.destroy();
      for (const table of [buffers, shaders, spares, lists]) table.clear();
    },
  };
}
