// The assembler against objdump, for AVX2 and AVX-512 alike, whatever this machine can run. The instructions are
// those of real routines, and each form of them again with other registers and displacements.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import * as tf from '@isotensor/core';
import { configureCpu } from '@isotensor/backend-cpu';
import { param, portable } from '@isotensor/kernels';
import fc from 'fast-check';
import { bitsOf, dtypeOf, OPERATIONS } from '../../kernels/test/language/operations';
import { problems } from '../../kernels/test/schedules/problems';
import { settings } from '../src/settings';
import { assemble } from '../src/x86/assemble';
import { compileRoutine, vectorRegisters } from '../src/x86/compile';
import { Address, Label, Reg } from '../src/x86/machine';
import { OPCODES } from '../src/x86/opcodes';
import { runMultiples, runShuffle, runStir } from './crowded';

const programs = { 8: [], 16: [] };
const TIERS = { 8: 'avx2', 16: 'avx512' };

settings.nativeTargets = () =>
  [8, 16].map((lanes) => ({
    ...{
      tier: TIERS[lanes],
      lanes,
      registers: vectorRegisters(lanes),
      fusedMulAdd: true,
      prefetches: true,
      linker: '',
    },
    compile(source) {
      programs[lanes].push(compileRoutine(source, lanes, 0x7f12_8000_0000));
      return { entry() {}, bytes: new Uint8Array() };
    },
  }));

function compileMany(lanes) {
  configureCpu({ tier: TIERS[lanes], threads: 1 });
  for (const { name, type, apply } of OPERATIONS) {
    const kernel = portable(name, { x: param.tensor }, ({ x }, { at: [i, j] }) => {
      const [scalar, vector] = [x.at(i).to(type), x.at(j.mul(i)).to(type)];
      return bitsOf(apply(scalar, x.at(0).to(type))).xor(bitsOf(apply(vector, scalar)));
    });
    kernel({ shape: [2, 2], dtype: 'int32' }, { x: tf.zeros([2], dtypeOf(type)) });
  }
  for (const { model, compute } of Object.values(problems)) {
    for (const args of fc.sample(fc.record(model), { seed: 1, numRuns: 3 })) tf.tidy(() => compute(args));
  }
  tf.transpose(tf.zeros([32, 32]));
  runShuffle(3);
  runMultiples(1);
  runStir('float32', 1);
}

function disassemble(code) {
  const folder = mkdtempSync(path.join(tmpdir(), 'isotensor-'));
  try {
    writeFileSync(path.join(folder, 'code'), code);
    const flags = ['-D', '-b', 'binary', '-m', 'i386:x86-64', '-M', 'intel', '--no-show-raw-insn'];
    const text = execFileSync('objdump', [...flags, path.join(folder, 'code')], {
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
    });
    return [...text.matchAll(/^ *[0-9a-f]+:\t(.*)$/gm)].map(([, line]) =>
      line
        .replace(/\w+ PTR |\{evex\} |\*1\b|\+0x0(?=])/g, '')
        .replace(/\[rip.*?](.*?) *# (0x\w+)/, '[$2]$1')
        .replace(/ +/g, ' ')
        .trim(),
    );
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const LOW = ['ax', 'cx', 'dx', 'bx', 'sp', 'bp', 'si', 'di'];
const scalarName = (number, isWide) =>
  number < 8 ? (isWide ? 'r' : 'e') + LOW[number] : `r${number}${isWide ? '' : 'd'}`;
const hex = (number, bits = 32) => `0x${BigInt.asUintN(bits, BigInt(number)).toString(16)}`;
const PREDICATES = ['eq', 'lt', 'le', 'unord', 'neq', 'nlt', 'nle', 'ord'];

/** An instruction as objdump should print it. */
function print({ name, operands }, lanes) {
  const { wide, isMasked, slots } = OPCODES[name];
  const stem = name.split('.')[0];
  const full = lanes === 16 ? 'zmm' : 'ymm';
  const texts = operands.map((operand, i) => {
    if (operand instanceof Label) return hex(operand.offset);
    if (typeof operand === 'number') return hex(operand, slots[i] === 'b' ? 8 : wide ? 64 : 32);
    if (operand instanceof Address) {
      const { base, index, scale, offset } = operand;
      if (base instanceof Label) return `[${hex(base.offset)}]`;
      const indexName =
        index && (index.kind === 'vector' ? full + index.number : scalarName(index.number, true));
      const scaled = index ? `+${indexName}${scale > 1 ? `*${scale}` : ''}` : '';
      return `[${scalarName(base.number, true)}${scaled}${offset ? (offset < 0 ? '-' : '+') + hex(Math.abs(offset)) : ''}]`;
    }
    if (operand.kind === 'mask') return `k${operand.number}`;
    if (operand.kind === 'vector')
      return (stem === 'vmovd' || (stem === 'vbroadcastss' && i) ? 'xmm' : full) + operand.number;
    if (stem.startsWith('set') || (stem === 'movzx' && i)) return 'al';
    return scalarName(operand.number, wide || stem === 'push' || stem === 'pop');
  });
  if (isMasked) texts[0] += '{k1}';
  if (stem === 'movabs') return `movabs ${texts[0]},${hex(operands[2] * 2 ** 32 + (operands[1] >>> 0), 64)}`;
  if (stem === 'vcmpps') return `vcmp${PREDICATES[operands[3]]}ps ${texts.slice(0, 3)}`;
  return `${stem === 'vroundps' && lanes === 16 ? 'vrndscaleps' : stem} ${texts}`.trim();
}

function expectSameText(program, lanes) {
  const code = assemble(program, lanes);
  const expected = program.instructions
    .filter(({ name }) => name !== 'label')
    .map((each) => print(each, lanes));
  const found = disassemble(code.subarray(0, code.length - 4 * lanes * program.constants.size));
  const at = expected.findIndex((line, i) => line !== found[i]);
  expect(found[at]).toBe(expected[at]);
  expect(expected.length).toBeGreaterThan(1000);
}

/** The same form, with its registers and displacements drawn afresh. */
function varied({ name, operands }, lanes, draw) {
  // No two are the same, as a gather demands.
  let nextVector = draw(32);
  const reg = (old, isIndex) => {
    if (old.kind === 'mask' || (old.isFixed && /^(set|movzx)/.test(name))) return old;
    if (old.kind === 'vector') return new Reg('vector', (nextVector += 5) % vectorRegisters(lanes));
    const number = draw(16);
    return new Reg(old.kind, isIndex && number === 4 ? 12 : number);
  };
  const OFFSETS = [0, 4, -4, 64, 100, 127, 128, -128, -129, 508, 512, 8128, 8192, -8192, -8256, 2 ** 20];
  return {
    name,
    operands: operands.map((operand) => {
      if (operand instanceof Reg) return reg(operand);
      if (!(operand instanceof Address) || operand.base instanceof Label) return operand;
      const index = operand.index && reg(operand.index, true);
      return new Address(reg(operand.base), OFFSETS[draw(16)], index, index ? 2 ** draw(4) : 1);
    }),
  };
}

const hasObjdump =
  process.env.CI || spawnSync('objdump', ['-i'], { encoding: 'utf8' }).stdout?.includes('x86-64');

(hasObjdump ? describe : describe.skip)('objdump reads back what was meant', () => {
  const all = (lanes) => ({
    instructions: programs[lanes].flatMap(({ instructions }) => instructions),
    constants: new Map(programs[lanes].flatMap(({ constants }) => [...constants])),
  });

  beforeAll(() => [8, 16].forEach(compileMany));

  test.each([8, 16])('in real routines of %d lanes', (lanes) => expectSameText(all(lanes), lanes));

  test.each([8, 16])('with any registers and displacements, for %d lanes', (lanes) => {
    const { instructions, constants } = all(lanes);
    const formOf = ({ name, operands }) =>
      name + operands.map((each) => [each.constructor.name, each.kind, !!each.index, !!each.base?.kind]);
    const forms = new Map(
      instructions
        .filter(({ operands }) => !(operands[0] instanceof Label))
        .map((each) => [formOf(each), each]),
    );
    const numbers = fc.sample(fc.nat(), { seed: lanes, numRuns: 60_000, unbiased: true });
    const draw = (bound) => numbers.pop() % bound;
    const many = [...forms.values()].flatMap((form) =>
      Array.from({ length: 60 }, () => varied(form, lanes, draw)),
    );
    expectSameText({ instructions: many, constants }, lanes);
  });

  test('for every vector instruction of the table', () => {
    const seen = new Set([8, 16].flatMap((lanes) => all(lanes).instructions.map(({ name }) => name)));
    expect(
      Object.keys(OPCODES).filter((name) => OPCODES[name].encoding !== 'legacy' && !seen.has(name)),
    ).toEqual([]);
  });
});
