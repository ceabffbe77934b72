import { GIVEN, TAKEN } from '../../machine/layout';
import { matrixProduct, reduction, shuffle, vote, type WarpOperation } from '../../machine/warp';
import type { Operand } from '../../ptx/syntax';
import { type Code, f32, get, i32 } from '../../wasm/code';
import { fixed, type Operands } from '../operands';
import type { Form, Transfer } from './form';

const taken = (index: number): Code => i32.load(get(fixed.record), TAKEN + 4 * index);

/** Each lane gives its mask of members and its values, and waits for the warp's answer. */
function meetWarp(operation: WarpOperation | 'warp barrier', given: Code[], after: Code): Transfer {
  const before = given.map((value, index) => i32.store(get(fixed.record), value, GIVEN + 4 * index));
  return { kind: 'meet', meeting: operation, before, after };
}

function shuffleLanes(o: Operands, mode: string): Transfer {
  const [result, value, lane, bounds, members] = o.take(5);
  const results: readonly Operand[] = result.kind === 'pair' ? result.parts : [result];
  const given = [members, value, lane, bounds].map((operand) => o.read(operand, 'b32'));
  const after = results.map((part, index) => o.write(part, index ? 'pred' : 'b32', taken(index)));
  return meetWarp(shuffle(mode), given, after);
}

function combineLanes(o: Operands, operation: WarpOperation, to: string, from: string): Transfer {
  const [result, value, members] = o.take(3);
  return meetWarp(operation, [o.read(members, 'b32'), o.read(value, from)], o.write(result, to, taken(0)));
}

function reduceLanes(o: Operands, name: string, type: string): Transfer {
  o.needsTarget(80);
  return combineLanes(o, reduction(name, type), type, type);
}

function multiplyMatrices(o: Operands, depth: string): Transfer {
  o.needsTarget(80);
  const k = Number(depth);
  const [d, a, b, c] = o.take(4);
  const given = [
    i32.of(-1),
    ...o.parts(c, 4).map((part) => i32.bitsOf(o.read(part, 'f32'))),
    ...[...o.parts(a, k / 2), ...o.parts(b, k / 4)].map((part) => o.read(part, 'b32')),
  ];
  const after = o.parts(d, 4).map((part, index) => o.write(part, 'f32', f32.fromBits(taken(index))));
  return meetWarp(matrixProduct(k), given, after);
}

function blockBarrier(o: Operands): Transfer {
  const [barrier] = o.take(1);
  if (barrier.kind !== 'integer' || barrier.value < 0 || barrier.value > 15)
    o.fail('needs a number up to 15');
  return { kind: 'meet', meeting: 'block barrier', before: [], after: [] };
}

function branchTo(o: Operands): Transfer {
  const [label] = o.take(1);
  return label.kind === 'name' ? { kind: 'branch', label: label.name } : o.fail('needs a label');
}

function exit(o: Operands): Transfer {
  o.take(0);
  return { kind: 'exit' };
}

export const controlForms: readonly Form[] = [
  [/^bra(?:\.uni)?$/, branchTo],
  [/^(?:ret|exit)$/, exit],
  [/^(?:bar\.sync|barrier\.sync(?:\.aligned)?)$/, blockBarrier],
  [/^bar\.warp\.sync$/, (o) => meetWarp('warp barrier', [o.read(o.take(1)[0], 'b32')], [])],
  [/^shfl\.sync\.(up|down|bfly|idx)\.b32$/, shuffleLanes],
  [/^vote\.sync\.(all|any|uni)\.pred$/, (o, mode) => combineLanes(o, vote(mode), 'pred', 'pred')],
  [/^vote\.sync\.ballot\.b32$/, (o) => combineLanes(o, vote('ballot'), 'b32', 'pred')],
  [/^redux\.sync\.(add|min|max)\.([su]32)$/, reduceLanes],
  [/^redux\.sync\.(and|or|xor)\.(b32)$/, reduceLanes],
  [/^mma\.sync\.aligned\.m16n8k([48])\.row\.col\.f32\.tf32\.tf32\.f32$/, multiplyMatrices],
];
