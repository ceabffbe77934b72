// The instructions of vector/instructions.ts that move data: to and from memory, and between lanes.
import { constantOf, type Value } from '@isotensor/kernels';
import { Address, HEAP, K1, Label, RAX, type Reg, SIGN_BIT } from '../machine';
import { addressOf } from './addresses';
import { isInVector, type Rule, type Selector } from './selector';

const laneNumbers = (s: Selector): Reg => s.constant((lane) => lane);

/** A gather's indices are signed, so they count from the middle of the 4 GiB. */
const gather: Rule = (s, { args: [addresses] }) => {
  const indices = s.v('vxorps', s.vector(addresses), s.constant(SIGN_BIT));
  const address = new Address(RAX, 0, indices);
  s.emit('mov.imm', RAX, SIGN_BIT);
  s.emit('lea.64', RAX, new Address(HEAP, 0, RAX));
  if (s.hasMasks) {
    s.emit('kxnorw', K1, K1, K1);
    return s.v('vpgatherdd.masked', s.constant(0), address);
  }
  // The instruction clears its mask, so that is made anew.
  return s.v('vpgatherdd', s.constant(0), address, s.v('vpcmpeqd', indices, indices));
};

function permute(s: Selector, x: Reg, picks: readonly number[]): Reg {
  const pattern = picks.slice(0, 4).map((pick) => pick & 3);
  if (picks.every((pick, i) => pick === (i & ~3) + pattern[i & 3])) {
    return s.v(
      'vpermilps',
      x,
      pattern.reduce((bits, pick, i) => bits | (pick << (2 * i)), 0),
    );
  }
  return s.v(
    'vpermd',
    s.constant((lane) => picks[lane]),
    x,
  );
}

const shuffle: Rule = (s, { args, immediate }) => {
  const { lanes } = s;
  const [a, b] = args.map((arg) => s.vector(arg));
  const picks = immediate as number[];
  const own = picks.map((pick) => pick % lanes);
  if (a === b) return permute(s, a, own);
  for (const [name, from] of [['vunpcklps', 0] as const, ['vunpckhps', 2] as const]) {
    if (picks.every((pick, i) => pick === (i & ~3) + from + ((i & 3) >> 1) + (i & 1) * lanes))
      return s.v(name, a, b);
  }
  if (s.hasMasks)
    return s.v(
      'vpermt2d',
      a,
      s.constant((lane) => picks[lane]),
      b,
    );
  if (picks.every((pick, i) => pick === (picks[i & 4] & ~3) + (i & 3))) {
    return s.v('vperm2f128', a, b, (picks[0] >> 2) | (picks[4] << 2));
  }
  const fromB = picks.reduce((bits, pick, i) => bits | (Number(pick >= lanes) << i), 0);
  return s.v('vblendps', permute(s, a, own), permute(s, b, own), fromB);
};

export const MOVE_RULES: Record<string, Rule | undefined> = {
  'cpu.load': (s, value) => s.v(value.vector ? 'vmovups' : 'vbroadcastss', addressOf(s, value)),
  'cpu.loadSplat': (s, value) => s.v('vbroadcastss', addressOf(s, value)),
  'cpu.gather': gather,
  'cpu.laneNumbers': laneNumbers,
  'cpu.lane': (s, { args: [x], immediate }) => s.v('vpermd', s.constant(immediate as number), s.vector(x)),
  'cpu.shuffle': shuffle,
};

export function store(s: Selector, access: Value): void {
  const value = access.args[1];
  if (value.vector) s.emit('vmovups.store', addressOf(s, access), s.vector(value));
  else if (isInVector(value) && value.type !== 'bool')
    s.emit('vmovd.store', addressOf(s, access), s.vector(value));
  else s.emit('mov.store', addressOf(s, access), s.scalar(value));
}

function storeMasked(s: Selector, address: Address, value: Reg, counts: Reg): void {
  if (s.hasMasks) {
    s.emit('vpcmpgtd', K1, counts, laneNumbers(s));
    s.emit('vmovups.masked', address, value);
  } else s.emit('vmaskmovps', address, s.v('vpcmpgtd', counts, laneNumbers(s)), value);
}

export function storePart(s: Selector, access: Value): void {
  storeMasked(s, addressOf(s, access), s.vector(access.args[1]), s.vector(access.args[2]));
}

/** A masked store is slow on some processors, so a whole vector takes a branch of its own. */
export function storeFirst(s: Selector, access: Value): void {
  const [address, value] = [addressOf(s, access), s.vector(access.args[1])];
  if ((constantOf(access.args[2]) ?? 0) >= s.lanes) return s.emit('vmovups.store', address, value);
  const count = s.scalar(access.args[2]);
  const [whole, done] = [new Label(), new Label()];
  s.emit('cmp.imm', count, s.lanes);
  s.emit('jge', whole);
  s.emit('cmp.imm', count, 0);
  s.emit('jle', done);
  storeMasked(s, address, value, s.splat(count));
  s.emit('jmp', done);
  s.emit('label', whole);
  s.emit('vmovups.store', address, value);
  s.emit('label', done);
}
