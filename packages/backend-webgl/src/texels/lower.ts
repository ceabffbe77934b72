import type { KernelSource } from '@isotensor/kernels';
import { byElement } from './by-element';
import { byTexel } from './by-texel';
import { type Lanes, lanesOf, startsTexel } from './lanes';
import { unrolled } from './long-loops';
import type { TexelSource } from './source';
import { asStrided, type Strided } from './strided';

/** What is special about a launch. */
export interface Circumstances {
  readonly isSmall: boolean;
  readonly mayRunOutOfTurns: boolean;
}

/** A shader's source, and the arguments that it takes. */
export type Lowered = readonly [source: TexelSource, args: readonly number[]];

/** The forms that one portable kernel has taken. */
class Forms {
  private lanes: Lanes | null | undefined;
  private strided: Strided | null | undefined;
  private forSmall: TexelSource | undefined;
  private readonly byKey = new Map<string, TexelSource>();

  constructor(private readonly source: KernelSource) {}

  choose(args: readonly number[], circumstances: Circumstances): Lowered {
    if (circumstances.isSmall && this.strided === undefined) this.strided = asStrided(this.source) ?? null;
    const strided = circumstances.isSmall && this.strided;
    if (!strided) return [this.specialised(args, circumstances), args];
    return [(this.forSmall ??= byElement(strided.source)), strided.argsFor(args)];
  }

  private specialised(args: readonly number[], { isSmall, mayRunOutOfTurns }: Circumstances): TexelSource {
    const { source } = this;
    const lastAxis = source.rank - 1;
    const fits = !isSmall && (lastAxis === 0 || args[lastAxis] % 4 === 0);
    if (fits && this.lanes === undefined) this.lanes = lanesOf(source) ?? null;
    const lanes = fits ? this.lanes : null;
    const aligned = lanes?.runs.map(({ args: [index] }) => startsTexel(index, lastAxis, args));
    const key = `${mayRunOutOfTurns} ${aligned}`;
    let form = this.byKey.get(key);
    if (form) return form;
    form = lanes
      ? byTexel(
          source,
          lanes,
          lanes.runs.filter((_, i) => aligned?.[i]),
        )
      : byElement(source);
    if (mayRunOutOfTurns) form = unrolled(form, source.body);
    this.byKey.set(key, form);
    return form;
  }
}

const formsOf = new WeakMap<KernelSource, Forms>();

/** The fragment shader that suits this launch of a portable kernel. */
export function lower(source: KernelSource, args: readonly number[], circumstances: Circumstances): Lowered {
  let forms = formsOf.get(source);
  if (!forms) formsOf.set(source, (forms = new Forms(source)));
  return forms.choose(args, circumstances);
}
