/** A step in a trie of buffers' numbers. The pool hands out the same buffers again and again, so groups recur. */
interface Groups {
  group?: GPUBindGroup;
  next?: Map<number, Groups>;
}

export interface Layout {
  readonly ofGroup: GPUBindGroupLayout;
  readonly ofPipeline: GPUPipelineLayout;
  readonly count: number;
}

/** A buffer of arguments, and the bind groups that hold it. */
export interface Uniforms {
  readonly buffer: GPUBuffer;
  readonly groups: Map<Layout, Groups>;
  made: number;
}

export interface BindGroups {
  /** `access` is as in `Commands.compile`. */
  layoutOf(access: string): Layout;
  uniformsOf(bytes: number): Uniforms;
  groupOf(uniforms: Uniforms, layout: Layout, ids: readonly number[]): GPUBindGroup;
}

/** Makes layouts and bind groups, each once. Like `serve`, it may use nothing from outside of itself. */
export function bindGroupsOf(
  device: GPUDevice,
  windowBytes: number,
  bindingOf: (id: number) => GPUBufferBinding,
): BindGroups {
  const [COPY_DST, UNIFORM, COMPUTE] = [8, 64, 4];
  const MAX_GROUPS = 8192;
  const layouts = new Map<string, Layout>();

  function layoutOf(access: string): Layout {
    let layout = layouts.get(access);
    if (!layout) {
      const kinds: GPUBufferBindingLayout[] = [{ type: 'uniform', hasDynamicOffset: true }];
      for (const mode of access) kinds.push({ type: mode === 'r' ? 'read-only-storage' : 'storage' });
      const entries = kinds.map((buffer, binding) => ({ binding, visibility: COMPUTE, buffer }));
      const ofGroup = device.createBindGroupLayout({ entries });
      const ofPipeline = device.createPipelineLayout({ bindGroupLayouts: [ofGroup] });
      layouts.set(access, (layout = { ofGroup, ofPipeline, count: access.length }));
    }
    return layout;
  }

  function uniformsOf(bytes: number): Uniforms {
    const buffer = device.createBuffer({ size: bytes + windowBytes, usage: UNIFORM | COPY_DST });
    return { buffer, groups: new Map(), made: 0 };
  }

  function groupOf(uniforms: Uniforms, layout: Layout, ids: readonly number[]): GPUBindGroup {
    let step = uniforms.groups.get(layout) ?? {};
    uniforms.groups.set(layout, step);
    for (const id of ids) {
      let next = (step.next ??= new Map()).get(id);
      if (!next) step.next.set(id, (next = {}));
      step = next;
    }
    if (step.group) return step.group;
    if (++uniforms.made % MAX_GROUPS === 0) uniforms.groups.clear();
    const resources = [{ buffer: uniforms.buffer, size: windowBytes }, ...ids.map(bindingOf)];
    const entries = resources.map((resource, binding) => ({ binding, resource }));
    return (step.group = device.createBindGroup({ layout: layout.ofGroup, entries }));
  }

  return { layoutOf, uniformsOf, groupOf };
}
