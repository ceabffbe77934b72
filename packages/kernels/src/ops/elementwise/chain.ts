import { type DeviceDataType, getOpDefinition } from '@isotensor/core/backend';
import { inferOp, isReduction, type Link } from '@isotensor/core/internal';
import { defineChainKernel } from '../../kernel';
import type { Float, Value } from '../../language';
import { elementwise, type ElementwiseBody } from '../../portable';
import type { Chain, Chained, ReductionKind } from '../../schedules';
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
const kindOf = ({ op }: Link): ReductionKind => op.toLowerCase() as ReductionKind;

function apply(link: Link, operands: Value[], numbers: Float[]): Value {
  const slots = getOpDefinition(link.op)?.inputSlots ?? [];
  const specs = slots.map(({ name }, i) => [name, { shape: [], dtype: operands[i].type }]);
  const dtype = inferOp(link.op, Object.fromEntries(specs), link.attrs).dtype as DeviceDataType;
  const body = (OWN_BODIES[link.op] ?? bodies.get(nameOf(link))) as ElementwiseBody;
  return body(operands, numbers, dtype).to(dtype);
}

function composed(key: string, links: readonly Link[]): Chain {
  const bind: Chain['bind'] = (given, numbers, reduce) => {
    const unused = [...numbers];
    const own = links.map(({ op }) => unused.splice(0, NUMBERS[op]?.length ?? 0));
    const known = [...given];

    const valueAt = (position: number, values: typeof known, load?: (input: number) => Value): Value => {
      const i = position - given.length;
      if (values[position] || i < 0) return (values[position] ??= load?.(position)) as Value;
      const operands = links[i].operands.map((operand) => valueAt(operand, values, load));
      const value = apply(links[i], operands, own[i]);
      // Each result is rounded as if it had been stored, so that no compiler rearranges across the ops.
      const isFenced = value.type === 'float32' && i < links.length - 1;
      return (values[position] = isFenced ? (value as Float).rounded() : value);
    };

    links.forEach((link, i) => {
      const { op, operands } = link;
      if (isReduction(op))
        known[given.length + i] = reduce?.(
          kindOf(link),
          (load) => valueAt(operands[0], [...known], load) as Float,
        );
      else if (operands.every((operand) => known[operand])) valueAt(given.length + i, known);
    });
    return (load) => valueAt(given.length + links.length - 1, [...known], load);
  };
  return {
    key,
    reductions: links.filter(({ op }) => isReduction(op)).map(kindOf),
    bind,
    map: elementwise('chain', (operands, numbers) => bind(operands, numbers)()),
  };
}

/** By what the code depends on. The least recently used comes first. */
const chains = new Map<string, Chain>();

/** The code of some links, and the numbers that it takes. */
export function chainOf(links: readonly Link[]): Chained {
  const key = `${links.map((link) => `${nameOf(link)}${link.attrs?.dtype ?? ''}(${link.operands})`)}`;
  const chain =
    chains.get(key) ??
    composed(
      key,
      links.map((link) => ({ ...link, operands: [...link.operands], attrs: { ...link.attrs } })),
    );
  chains.delete(key);
  chains.set(key, chain);
  if (chains.size > MAX_CHAINS) chains.delete(chains.keys().next().value as string);
  const numbers = links.flatMap(
    ({ op, attrs = {} }) =>
      NUMBERS[op]?.map((name) => Number(getOpDefinition(op)?.resolveAttrs(attrs)[name])) ?? [],
  );
  return { chain, numbers };
}

defineChainKernel('FusedElementwise', ({ links }) => {
  const { chain, numbers } = chainOf(links);
  return ({ xs }, output) => chain.map(output, xs, numbers);
});
