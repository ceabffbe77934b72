import { FusedElementwise, inferLinks, type Link } from '@isotensor/core/internal';
import { type DeviceDataType, getOpDefinition } from '@isotensor/core/backend';
import { preparingKernel } from '../../kernel';
import type { Float } from '../../language';
import { type Elementwise, elementwise, type ElementwiseBody } from '../../portable';
import { bodies } from './factories';

const MAX_CHAINS = 512;

/** The attributes that a link's code takes as numbers, so that their values make no new code. */
const NUMBERS: Partial<Record<string, readonly string[]>> = {
  Fill: ['value'],
  LeakyRelu: ['alpha'],
  Step: ['alpha'],
  ClipByValue: ['clipValueMin', 'clipValueMax'],
};

const OWN_BODIES: Partial<Record<string, ElementwiseBody>> = {
  Fill: (_, [value]) => value,
  Cast: ([x]) => x,
};

const nameOf = ({ op, attrs }: Link): string => (attrs?.approximate ? `Approximate${op}` : op);

function composed(links: readonly Link[]): Elementwise {
  return elementwise('chain', (operands, numbers) => {
    const specs = inferLinks(
      operands.map(({ type }) => ({ shape: [], dtype: type as DeviceDataType })),
      links,
    );
    const [values, unused] = [[...operands], [...numbers]];
    for (const link of links) {
      const dtype = specs[values.length].dtype as DeviceDataType;
      const body = (OWN_BODIES[link.op] ?? bodies.get(nameOf(link))) as ElementwiseBody;
      const own = link.operands.map((position) => values[position]);
      const value = body(own, unused.splice(0, NUMBERS[link.op]?.length ?? 0), dtype).to(dtype);
      // Each result is rounded as if it had been stored, so that no compiler rearranges across the ops.
      values.push(dtype === 'float32' && link !== links.at(-1) ? (value as Float).rounded() : value);
    }
    return values[values.length - 1];
  });
}

/** By what the code depends on. The least recently prepared comes first. */
const chains = new Map<string, Elementwise>();

function chainFor(inputCount: number, links: readonly Link[]): Elementwise {
  const key = `${inputCount} ${links.map((link) => `${nameOf(link)}${link.attrs?.dtype ?? ''}(${link.operands})`)}`;
  const chain =
    chains.get(key) ??
    composed(links.map((link) => ({ ...link, operands: [...link.operands], attrs: { ...link.attrs } })));
  chains.delete(key);
  chains.set(key, chain);
  if (chains.size > MAX_CHAINS) chains.delete(chains.keys().next().value as string);
  return chain;
}

export const chainKernel = preparingKernel(FusedElementwise, ({ links }) => {
  const numbers = links.flatMap(({ op, attrs = {} }) => {
    const resolved = getOpDefinition(op)?.resolveAttrs(attrs) ?? {};
    return NUMBERS[op]?.map((name) => Number(resolved[name])) ?? [];
  });
  let chain: Elementwise | undefined;
  return ({ xs }, output) => (chain ??= chainFor(xs.length, links))(output, xs, numbers);
});
