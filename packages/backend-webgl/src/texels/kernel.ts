import { emit, type Int, type Value } from '@isotensor/kernels';
import { Texels, type TexelSource, traceTexels } from './source';

const MAX_VARIANTS = 256;

export type Numbers<A> = { [K in keyof A]: number | readonly number[] };

/** A kernel's buffers by their names, for those that it needs and those that it may be given. */
export type Buffers<S, Needed extends string, Optional extends string> = Record<Needed, S> &
  Record<Optional, S | undefined>;

/** The device, which draws on textures, or a job, which notes draws down. */
export interface Drawer<S> {
  /** Runs a kernel for the first `fragments` texels of `target`. */
  draw(
    source: TexelSource,
    target: S,
    fragments: number,
    inputs: readonly S[],
    args: readonly number[],
  ): void;
}

/** What a texel kernel is given. Its code depends on `mode`, on which buffers are there, and on lengths of lists. */
export interface Given<M, B, A> {
  readonly mode: M;
  readonly buffers: B;
  readonly args: A;
}

/** The same, inside the kernel. A buffer's bits are read as floats. */
export type Seen<M, B extends string, A, O extends string = never> = Given<
  M,
  Buffers<Texels<'float32'>, B, O>,
  { [K in keyof A]: A[K] extends number ? Int : Int[] }
>;

export type TexelKernel<M, B extends string, A, O extends string = never> = <S>(
  drawer: Drawer<S>,
  target: S,
  fragments: number,
  given: Given<M, Buffers<S, B, O>, A>,
) => void;

/** A kernel that is written for texels. `body` gives one for each layer of the target. */
export function texelKernel<M, B extends string, A extends Numbers<A>, O extends string = never>(
  name: string,
  body: (seen: Seen<M, B, A, O>, fragment: Int) => Value[],
  options: Pick<TexelSource, 'writesFloats'> = {},
): TexelKernel<M, B, A, O> {
  const sources = new Map<string, TexelSource>();

  function trace({ mode, buffers, args }: Given<M, object, A>): TexelSource {
    const types: 'int32'[] = [];
    const argument = (): Int => emit('argument', 'int32', [], types.push('int32') - 1);
    let units = 0;
    const traced = traceTexels((fragment) => {
      const seen = {
        mode,
        buffers: mapValues(buffers, (given) =>
          given === undefined ? given : new Texels('float32', units++),
        ),
        args: mapValues(args, (given) => (Array.isArray(given) ? given.map(argument) : argument())),
      };
      return body(seen as Seen<M, B, A, O>, fragment);
    });
    return { name, arguments: types, ...traced, ...options };
  }

  return <S>(drawer: Drawer<S>, target: S, fragments: number, given: Given<M, object, A>) => {
    const inputs = Object.values(given.buffers) as (S | undefined)[];
    const numbers = Object.values<number | readonly number[]>(given.args);
    const lengths = numbers.map((each) => (typeof each === 'number' ? '' : each.length));
    const isGiven = (input: S | undefined): input is S => input !== undefined;
    // The order of the keys is that of the arguments.
    const layout = [Object.keys(given.buffers), inputs.map(isGiven), Object.keys(given.args), lengths];
    const key = `${JSON.stringify(given.mode)} ${layout}`;
    let source = sources.get(key);
    if (!source) {
      if (sources.size >= MAX_VARIANTS) sources.clear();
      sources.set(key, (source = trace(given)));
    }
    drawer.draw(source, target, fragments, inputs.filter(isGiven), numbers.flat());
  };
}

function mapValues(record: object, map: (value: unknown) => unknown): object {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value)]));
}
