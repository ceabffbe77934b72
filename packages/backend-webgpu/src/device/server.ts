import type { Commands, Direct, RING } from './commands';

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

/** A step in a trie of buffers' numbers. The pool hands out the same buffers again and again, so groups recur. */
interface Groups {
  group?: GPUBindGroup;
  next?: Map<number, Groups>;
}

interface Layout {
  readonly ofGroup: GPUBindGroupLayout;
  readonly ofPipeline: GPUPipelineLayout;
  readonly count: number;
  groups: Groups;
}

interface Shader {
  readonly layout: Layout;
  readonly descriptor: GPUComputePipelineDescriptor;
  pipeline?: GPUComputePipeline;
}

/**
 * Carries out commands on a device. Node sends this function to a worker as text, so that no file has to be
 * found or bundled. It may therefore use nothing from outside of itself.
 */
export function serve(device: GPUDevice, ring: typeof RING, hooks: Hooks): Server {
  const [MAP_READ, COPY_SRC, COPY_DST, UNIFORM, STORAGE, COMPUTE] = [1, 4, 8, 64, 128, 4];
  const MAX_GROUPS = 8192;
  const MAX_SPARE_BYTES = 1 << 22;
  const { queue } = device;
  const buffers = new Map<number, GPUBufferBinding & { isOwn?: boolean }>();
  const shaders = new Map<number, Shader>();
  const layouts = new Map<string, Layout>();
  /** A buffer to read through, for each power of two. */
  const spares = new Map<number, GPUBuffer>();
  const uniforms = device.createBuffer({ size: ring.bytes + ring.windowBytes, usage: UNIFORM | COPY_DST });
  const offsets = new Uint32Array(1);
  /** What waits, in order, behind a shader that is still being compiled. */
  const backlog: { needs: Shader[]; task(): void }[] = [];
  let verdicts: Promise<unknown> = Promise.resolve();
  let groupCount = 0;
  let compiling = 0;
  let isStopped = false;
  const waiters = new Set<() => void>();

  function stop(): void {
    isStopped = true;
    backlog.length = 0;
    for (const wake of waiters) wake();
  }

  function fail(reason: unknown): void {
    if (!isStopped) hooks.onFailure((reason as Error).message ?? String(reason));
    stop();
  }

  /** No error of `work` passes unseen, and none of the app's, on a device that it shares, is taken for ours. */
  function watched(work: () => void): void {
    if (isStopped) return;
    const filters = ['out-of-memory', 'internal', 'validation'] as const;
    for (const filter of filters) device.pushErrorScope(filter);
    try {
      work();
    } catch (error) {
      fail(error);
    }
    const found = filters.map(() => device.popErrorScope());
    verdicts = Promise.all([verdicts, ...found] as Promise<GPUError | null>[]).then(
      ([, invalid, internal, memory]) => {
        if (memory) fail(`out of memory: dispose of tensors sooner, or use smaller ones. ${memory.message}`);
        else if (internal ?? invalid) fail(internal ?? invalid);
      },
      fail,
    );
  }

  function drain(): void {
    while (backlog[0]?.needs.every(({ pipeline }) => pipeline)) backlog.shift()?.task();
  }

  function inTurn(task: () => void, needs: Shader[] = []): void {
    if (isStopped) return;
    backlog.push({ needs, task });
    if (backlog.length === 1) drain();
  }

  /** Resolves when `task` has had its turn and is done, or when nothing more will run. */
  function awaited(task: () => Promise<unknown>): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        waiters.delete(wake);
        resolve();
      };
      if (isStopped) return resolve();
      waiters.add(wake);
      inTurn(() => task().then(wake, (error) => verdicts.then(() => fail(error))));
    });
  }

  function layoutOf(access: string): Layout {
    let layout = layouts.get(access);
    if (!layout) {
      const kinds: GPUBufferBindingLayout[] = [{ type: 'uniform', hasDynamicOffset: true }];
      for (const mode of access) kinds.push({ type: mode === 'r' ? 'read-only-storage' : 'storage' });
      const entries = kinds.map((buffer, binding) => ({ binding, visibility: COMPUTE, buffer }));
      const ofGroup = device.createBindGroupLayout({ entries });
      const ofPipeline = device.createPipelineLayout({ bindGroupLayouts: [ofGroup] });
      layouts.set(access, (layout = { ofGroup, ofPipeline, count: access.length, groups: {} }));
    }
    return layout;
  }

  function groupOf(layout: Layout, words: Int32Array, start: number): GPUBindGroup {
    let step = layout.groups;
    for (let at = start; at < start + layout.count; at++) {
      let next = (step.next ??= new Map()).get(words[at]);
      if (!next) step.next.set(words[at], (next = {}));
      step = next;
    }
    if (step.group) return step.group;
    if (++groupCount % MAX_GROUPS === 0) for (const each of layouts.values()) each.groups = {};
    const resources: GPUBufferBinding[] = [{ buffer: uniforms, size: ring.windowBytes }];
    for (const id of words.subarray(start, start + layout.count)) resources.push(bindingOf(id));
    const entries = resources.map((resource, binding) => ({ binding, resource }));
    return (step.group = device.createBindGroup({ layout: layout.ofGroup, entries }));
  }

  const bindingOf = (id: number): GPUBufferBinding => buffers.get(id) as GPUBufferBinding;
  const bufferOf = (id: number): GPUBuffer => bindingOf(id).buffer;

  function submit(record: Parameters<Direct['encode']>[0]): void {
    watched(() => {
      const encoder = device.createCommandEncoder();
      record(encoder, bufferOf);
      hooks.beforeSubmit?.(encoder);
      queue.submit([encoder.finish()]);
    });
  }

  function runBatch(dispatches: Int32Array, args: Int32Array): void {
    submit((encoder) => {
      queue.writeBuffer(uniforms, 0, args);
      const pass = encoder.beginComputePass();
      for (let at = 0, last: Shader | undefined; at < dispatches.length; at += 3 + last.layout.count) {
        const shader = shaders.get(dispatches[at]) as Shader;
        if (shader !== last) pass.setPipeline(shader.pipeline as GPUComputePipeline);
        last = shader;
        offsets[0] = dispatches[at + 2];
        pass.setBindGroup(0, groupOf(shader.layout, dispatches, at + 3), offsets, 0, 1);
        pass.dispatchWorkgroups(dispatches[at + 1]);
      }
      pass.end();
    });
  }

  function create(id: number, size: number): void {
    const buffer = device.createBuffer({ size, usage: STORAGE | COPY_SRC | COPY_DST });
    buffers.set(id, { buffer, isOwn: true });
  }

  device.lost.then(({ message }) => fail(message || 'it was destroyed'));

  return {
    device,
    watched,
    isWaiting: () => compiling + waiters.size > 0,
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
            (error) => verdicts.then(() => fail(error)),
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
    run(dispatches, args) {
      const needs: Shader[] = [];
      for (let at = 0; at < dispatches.length && !isStopped;) {
        const shader = shaders.get(dispatches[at]) as Shader;
        if (!shader.pipeline) needs.push(shader);
        at += 3 + shader.layout.count;
      }
      if (needs.length + backlog.length === 0) return runBatch(dispatches, args);
      const kept = [dispatches.slice(), args.slice()];
      inTurn(() => runBatch(kept[0], kept[1]), needs);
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
        await Promise.all([verdicts, staging.mapAsync(MAP_READ, 0, bytes)]);
        new Int32Array(words.buffer, words.byteOffset, words.length).set(
          new Int32Array(staging.getMappedRange(0, bytes)),
        );
        staging.unmap();
        if (size > MAX_SPARE_BYTES || spares.has(size)) staging.destroy();
        else spares.set(size, staging);
      }),
    finish: () => awaited(() => Promise.all([verdicts, queue.onSubmittedWorkDone()])),
    close() {
      stop();
      for (const { buffer, isOwn } of buffers.values()) if (isOwn) buffer.destroy();
      for (const buffer of [uniforms, ...spares.values()]) buffer.destroy();
      for (const table of [buffers, shaders, layouts, spares]) table.clear();
    },
  };
}
