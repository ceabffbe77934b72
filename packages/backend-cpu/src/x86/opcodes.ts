// The instructions that the compiler uses, from the opcode tables of Intel's manual. A name is the mnemonic,
// and after a dot whatever tells its forms apart.

export interface Opcode {
  /** A `vector` instruction has a VEX prefix for AVX2 and an EVEX one for AVX-512. */
  readonly encoding: 'legacy' | 'vex' | 'vector';
  /**
   * Where each operand goes: `r` ModRM.reg, `m` ModRM.r/m, `v` VEX.vvvv, `o` the opcode's low bits, `b` a byte,
   * `d` four bytes, `x` the high half of a byte, `j` a distance to a label.
   */
  readonly slots: string;
  /** `def` writes the first operand, `tied` reads and writes it, and `use` writes no register that is allocated. */
  readonly role: 'def' | 'tied' | 'use';
  /** None, 66, F3 or F2, as VEX numbers them. */
  readonly prefix: number;
  /** None, 0F, 0F38 or 0F3A, likewise. */
  readonly map: number;
  readonly code: number;
  /** What stands in ModRM.reg if no operand does. */
  readonly extension?: number;
  /** REX.W, or EVEX.W. */
  readonly wide?: boolean;
  /** VEX.L, where that is not the width of the target's vectors. */
  readonly length?: number;
  /** Whether its memory operand is one element, by which EVEX scales a short displacement. */
  readonly isElement?: boolean;
  /** Whether k1 chooses its lanes. */
  readonly isMasked?: boolean;
}

const [P66, PF3] = [1, 2];
const [M0F, M0F38, M0F3A] = [1, 2, 3];

type More = Partial<Opcode>;

/** All have the same fields, which V8 reads faster. */
const opcode = (
  encoding: Opcode['encoding'],
  role: Opcode['role'],
  slots: string,
  prefix: number,
  map: number,
  code: number,
  more?: More,
): Opcode =>
  Object.assign(
    {
      encoding,
      role,
      slots,
      prefix,
      map,
      code,
      extension: undefined,
      wide: false,
      length: undefined,
      isElement: false,
      isMasked: false,
    },
    more,
  );

const legacy = (role: Opcode['role'], slots: string, code: number, more?: More): Opcode =>
  opcode('legacy', role, slots, 0, 0, code, more);

const vector = (slots: string, prefix: number, map: number, code: number, more?: More): Opcode =>
  opcode('vector', 'def', slots, prefix, map, code, more);

const float = (code: number): Opcode => vector('rvm', 0, M0F, code);
const integer = (map: number, code: number, more?: More): Opcode => vector('rvm', P66, map, code, more);
const shiftBy = (code: number, extension: number, more?: More): Opcode =>
  vector('vmb', P66, M0F, code, { extension, ...more });
const shiftScalar = (prefix: number): Opcode =>
  vector('rmv', prefix, M0F38, 0xf7, { encoding: 'vex', length: 0 });
const ONE_ELEMENT: More = { isElement: true, length: 0 };
const WIDE: More = { wide: true };

/** The low four bits of the opcodes that test flags. Flipping the last gives the opposite. */
export const CONDITIONS = { b: 2, ae: 3, e: 4, ne: 5, be: 6, a: 7, l: 12, ge: 13, le: 14, g: 15 } as const;
export type Condition = keyof typeof CONDITIONS;

function conditional<P extends string>(
  stem: P,
  make: (code: number) => Opcode,
): Record<`${P}${Condition}`, Opcode> {
  const entries = Object.entries(CONDITIONS).map(([name, code]) => [stem + name, make(code)]);
  return Object.fromEntries(entries) as Record<`${P}${Condition}`, Opcode>;
}

export const OPCODES = {
  mov: legacy('def', 'rm', 0x8b),
  'mov.64': legacy('def', 'rm', 0x8b, WIDE),
  'mov.store': legacy('use', 'mr', 0x89),
  'mov.store64': legacy('use', 'mr', 0x89, WIDE),
  'mov.imm': legacy('def', 'od', 0xb8),
  movabs: legacy('def', 'odd', 0xb8, WIDE),
  movzx: legacy('def', 'rm', 0xb6, { map: M0F }),
  prefetcht0: legacy('use', 'm', 0x18, { map: M0F, extension: 1 }),
  lea: legacy('def', 'rm', 0x8d),
  'lea.64': legacy('def', 'rm', 0x8d, WIDE),
  add: legacy('tied', 'rm', 0x03),
  sub: legacy('tied', 'rm', 0x2b),
  and: legacy('tied', 'rm', 0x23),
  or: legacy('tied', 'rm', 0x0b),
  xor: legacy('tied', 'rm', 0x33),
  imul: legacy('tied', 'rm', 0xaf, { map: M0F }),
  cmp: legacy('use', 'rm', 0x3b),
  'add.imm': legacy('tied', 'md', 0x81, { extension: 0 }),
  'or.imm': legacy('tied', 'md', 0x81, { extension: 1 }),
  'and.imm': legacy('tied', 'md', 0x81, { extension: 4 }),
  'sub.imm': legacy('tied', 'md', 0x81, { extension: 5 }),
  'xor.imm': legacy('tied', 'md', 0x81, { extension: 6 }),
  'cmp.imm': legacy('use', 'md', 0x81, { extension: 7 }),
  'and.imm64': legacy('tied', 'md', 0x81, { extension: 4, wide: true }),
  'imul.imm': legacy('def', 'rmd', 0x69),
  shl: legacy('tied', 'mb', 0xc1, { extension: 4 }),
  shr: legacy('tied', 'mb', 0xc1, { extension: 5 }),
  sar: legacy('tied', 'mb', 0xc1, { extension: 7 }),
  shlx: shiftScalar(1),
  sarx: shiftScalar(2),
  shrx: shiftScalar(3),
  neg: legacy('tied', 'm', 0xf7, { extension: 3 }),
  mul: legacy('use', 'm', 0xf7, { extension: 4 }),
  div: legacy('use', 'm', 0xf7, { extension: 6 }),
  idiv: legacy('use', 'm', 0xf7, { extension: 7 }),
  cdq: legacy('use', '', 0x99),
  lzcnt: legacy('def', 'rm', 0xbd, { prefix: PF3, map: M0F }),
  push: legacy('use', 'o', 0x50),
  pop: legacy('def', 'o', 0x58),
  ret: legacy('use', '', 0xc3),
  jmp: legacy('use', 'j', 0xe9),
  cpuid: legacy('use', '', 0xa2, { map: M0F }),
  xgetbv: legacy('use', 'm', 0x01, { map: M0F, extension: 2 }),
  ...conditional('j', (code) => legacy('use', 'j', 0x80 + code, { map: M0F })),
  ...conditional('set', (code) => legacy('use', 'm', 0x90 + code, { map: M0F, extension: 0 })),
  ...conditional('cmov', (code) => legacy('tied', 'rm', 0x40 + code, { map: M0F })),

  vmovups: vector('rm', 0, M0F, 0x10),
  'vmovups.store': vector('mr', 0, M0F, 0x11, { role: 'use' }),
  'vmovd.in': vector('rm', P66, M0F, 0x6e, ONE_ELEMENT),
  'vmovd.out': vector('mr', P66, M0F, 0x7e, ONE_ELEMENT),
  'vmovd.store': vector('mr', P66, M0F, 0x7e, { ...ONE_ELEMENT, role: 'use' }),
  vbroadcastss: vector('rm', P66, M0F38, 0x18, { isElement: true }),
  vzeroupper: vector('', 0, M0F, 0x77, { encoding: 'vex', length: 0, role: 'use' }),

  vaddps: float(0x58),
  vmulps: float(0x59),
  vsubps: float(0x5c),
  vminps: float(0x5d),
  vdivps: float(0x5e),
  vmaxps: float(0x5f),
  vandps: float(0x54),
  vandnps: float(0x55),
  vorps: float(0x56),
  vxorps: float(0x57),
  vunpcklps: float(0x14),
  vunpckhps: float(0x15),
  vsqrtps: vector('rm', 0, M0F, 0x51),
  vroundps: vector('rmb', P66, M0F3A, 0x08),
  vcmpps: vector('rvmb', 0, M0F, 0xc2),
  vcvtdq2ps: vector('rm', 0, M0F, 0x5b),
  vcvttps2dq: vector('rm', PF3, M0F, 0x5b),
  vfmadd132ps: integer(M0F38, 0x98, { role: 'tied' }),
  vfmadd213ps: integer(M0F38, 0xa8, { role: 'tied' }),
  vfmadd231ps: integer(M0F38, 0xb8, { role: 'tied' }),

  vpaddd: integer(M0F, 0xfe),
  vpsubd: integer(M0F, 0xfa),
  vpmulld: integer(M0F38, 0x40),
  vpmuludq: integer(M0F, 0xf4, WIDE),
  vpminsd: integer(M0F38, 0x39),
  vpminud: integer(M0F38, 0x3b),
  vpmaxsd: integer(M0F38, 0x3d),
  vpmaxud: integer(M0F38, 0x3f),
  vpabsd: vector('rm', P66, M0F38, 0x1e),
  vpcmpeqd: integer(M0F, 0x76),
  vpcmpgtd: integer(M0F, 0x66),
  vpsrlvd: integer(M0F38, 0x45),
  vpsravd: integer(M0F38, 0x46),
  vpsllvd: integer(M0F38, 0x47),
  vpsrld: shiftBy(0x72, 2),
  vpsrad: shiftBy(0x72, 4),
  vpslld: shiftBy(0x72, 6),
  vpsrlq: shiftBy(0x73, 2, WIDE),
  vpermd: integer(M0F38, 0x36),
  vpermilps: vector('rmb', P66, M0F3A, 0x04),

  // AVX2 alone, whose masks are vectors.
  vblendvps: vector('rvmx', P66, M0F3A, 0x4a),
  vblendps: vector('rvmb', P66, M0F3A, 0x0c),
  vperm2f128: vector('rvmb', P66, M0F3A, 0x06),
  vtestps: vector('rm', P66, M0F38, 0x0e, { role: 'use' }),
  vmaskmovps: vector('mvr', P66, M0F38, 0x2e, { role: 'use' }),
  vpgatherdd: vector('rmv', P66, M0F38, 0x90, { role: 'tied' }),

  // AVX-512 alone.
  vblendmps: integer(M0F38, 0x65, { isMasked: true }),
  vpermt2d: integer(M0F38, 0x7e, { role: 'tied' }),
  vptestmd: integer(M0F38, 0x27),
  vpmovm2d: vector('rm', PF3, M0F38, 0x38),
  'vmovups.masked': vector('mr', 0, M0F, 0x11, { role: 'use', isMasked: true }),
  'vpgatherdd.masked': vector('rm', P66, M0F38, 0x90, { role: 'tied', isMasked: true, isElement: true }),
  kxnorw: vector('rvm', 0, M0F, 0x46, { encoding: 'vex', length: 1 }),
  kortestw: vector('rm', 0, M0F, 0x98, { encoding: 'vex', length: 0, role: 'use' }),
} satisfies Record<string, Opcode>;

export type Mnemonic = keyof typeof OPCODES;
