import type { KernelSource } from '@isotensor/kernels';
import { byElement } from './by-element';
import { byTexel } from './by-texel';
import { type Lanes, lanesOf, startsTexel } from './lanes';
import type { TexelSource } from './source';

/** With fewer elements a draw costs the same either way, and the shader that is quicker to compile wins. */
const FEW_ELEMENTS = 1024;

/** The forms that one portable kernel has taken. */
class Forms {
  private single: TexelSource | undefined;
  private lanes: Lanes | null | undefined;
  private readonly byAlignment = new Map<string, TexelSource>();

  constructor(private readonly source: KernelSource) {}

  choose(size: number, args: readonly number[]): TexelSource {
    const { source } = this;
    const lastAxis = source.rank - 1;
    const fits = size >= FEW_ELEMENTS && (lastAxis === 0 || args[lastAxis] % 4 === 0);
    if (fits && this.lanes === undefined) this.lanes = lanesOf(source) ?? null;
    const lanes = fits && this.lanes;
    if (!lanes) return (this.single ??= byElement(source));

    const aligned = lanes.runs.map(({ args: [index] }) => startsTexel(index, lastAxis, args));
    const key = aligned.join();
    let form = this.byAlignment.get(key);
    if (!form) {
      const fetches = lanes.runs.filter((_, i) => aligned[i]);
      this.byAlignment.set(key, (form = byTexel(source, lanes, fetches)));
    }
    return form;
  }
}

const formsOf = new WeakMap<KernelSource, Forms>();

/** The fragment shader that suits this launch of a portable kernel. */
export function lower(source: KernelSource, size: number, args: readonly number[]): TexelSource {
  let forms = formsOf.get(source);
  if (!forms) formsOf.set(source, (forms = new Forms(source)));
  return forms.choose(size, args);
}
