import { emit, type Int, type Value } from '@isotensor/kernels';
import type { Gpu } from '../gl/gpu';
import type { Texture } from '../gl/textures';
import { Texels, type TexelSource, traceTexels } from './source';

type Numbers<A> = { [K in keyof A]: number | readonly number[] };
type Buffers<B> = { [K in keyof B]: Texture | undefined };

/** What a texel kernel is given. Its code depends on `mode`, on which buffers are there, and on lengths of lists. */
export interface Given<M, B, A> {
  readonly mode: M;
  readonly buffers: B;
  readonly args: A;
}

/** The same, inside the kernel. A buffer's bits are read as floats. */
export type Seen<M, B, A> = Given<
  M,
  { [K in keyof B]: undefined extends B[K] ? Texels<'float32'> | undefined : Texels<'float32'> },
  { [K in keyof A]: A[K] extends number ? Int : Int[] }
>;

export type TexelKernel<M, B, A> = (
  gpu: Gpu,
  target: Texture,
  fragments: number,
  given: Given<M, B, A>,
) => void;

/** A kernel that is written for texels. `body` gives one for each layer of the target. */
export function texelKernel<M, B extends Buffers<B>, A extends Numbers<A>>(
  name: string,
  body: (seen: Seen<M, B, A>, fragment: Int) => Value[],
  options: Pick<TexelSource, 'writesFloats'> = {},
): TexelKernel<M, B, A> {
  // Modes are a few fixed choices, and lists are as long as a rank, so this stays small.
  const sources = new Map<string, TexelSource>();

  function trace({ mode, buffers, args }: Given<M, B, A>): TexelSource {
    const types: 'int32'[] = [];
    const argument = (): Int => emit('argument', 'int32', [], types.push('int32') - 1);
    let units = 0;
    const traced = traceTexels((fragment) => {
      const seen = {
        mode,
        buffers: mapValues(buffers, (texture) => texture && new Texels('float32', units++)),
        args: mapValues(args, (given) => (Array.isArray(given) ? given.map(argument) : argument())),
      };
      return body(seen as Seen<M, B, A>, fragment);
    });
    return { name, arguments: types, ...traced, ...options };
  }

  return (gpu, target, fragments, given) => {
    const textures = Object.values<Texture | undefined>(given.buffers);
    const numbers = Object.values<number | readonly number[]>(given.args);
    const lengths = numbers.map((each) => (typeof each === 'number' ? '' : each.length));
    // The order of the keys is that of the arguments.
    const layout = [Object.keys(given.buffers), textures.map(Boolean), Object.keys(given.args), lengths];
    const key = `${JSON.stringify(given.mode)} ${layout}`;
    let source = sources.get(key);
    if (!source) sources.set(key, (source = trace(given)));
    gpu.draw(
      source,
      target,
      fragments,
      textures.filter((each) => each !== undefined),
      numbers.flat(),
    );
  };
}

function mapValues(record: object, map: (value: unknown) => unknown): object {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value)]));
}
