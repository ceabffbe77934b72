// The kinds of test, applied to a spec.
import { addressOf, DEFAULT_RUNS, search, tryEach } from './case';
import type { Attempt, Case } from './case';
import { formatCall } from './checks/format';
import { checkGradients } from './checks/gradients';
import type { Order } from './checks/gradients';
import { checkRefusal } from './checks/refusals';
import type { RefusalOptions } from './checks/refusals';
import { checkReuse, checkValues } from './checks/values';
import { redraw } from './generate/choices';
import type { Choices } from './generate/choices';
import type { Flavour } from './generate/contents';
import { Draw } from './generate/draw';
import { NdArray } from './reference/nd-array';
import type { DType } from './reference/nd-array';
import { leavesOf } from './reference/tree';
import { edgesOf } from './spec';
import type { Spec } from './spec';

type Args = readonly unknown[];

interface Drawn {
  readonly args: Args;
  readonly constants: ReadonlySet<NdArray>;
  /** Draws from other choices, at the same size. */
  again(choices: Choices): Args;
}

interface Kind {
  /** The number of inputs at the default settings, for a spec's first dtype. The others get half. */
  readonly inputs: number;
  /** The inputs take these budgets and flavours in turn. */
  readonly budgets: readonly number[];
  readonly flavours: readonly Flavour[];
  /** Multiplies the budgets for a dtype that is not the spec's first. */
  readonly otherDtypes?: Partial<Record<DType, number>>;
  applies(spec: Spec, dtype: DType): boolean;
  check(spec: Spec, dtype: DType, drawn: Drawn, choices: Choices): Promise<unknown>;
}

function sample(spec: Spec, dtype: DType, seed = 1): Drawn {
  const lanes = { ranks: [], sizes: [], options: [], contents: [] };
  return drawArgs(spec, dtype, { turn: 0, seed, lanes }, 12, 'ordinary');
}

function holds(args: Args, test: (x: NdArray) => boolean): boolean {
  return [...leavesOf(args, NdArray).values()].some(test);
}

const isFloat = (dtype: DType): boolean => dtype === 'float32' || dtype === 'complex64';

function isDifferentiable(spec: Spec, dtype: DType): boolean {
  if (spec.gradient === false || !spec.reference || !isFloat(dtype)) return false;
  const { args, constants } = sample(spec, dtype);
  return holds(args, (x) => isFloat(x.dtype) && !constants.has(x));
}

/** An op whose results are all whole numbers is tested for blocking the flow, but has no gradient to list. */
export function hasGradient(spec: Spec): boolean {
  const givesFloats = (dtype: DType): boolean =>
    holds([spec.reference?.(...sample(spec, dtype).args)], (y) => isFloat(y.dtype));
  return spec.dtypes.some((dtype) => isDifferentiable(spec, dtype) && givesFloats(dtype));
}

const values: Pick<Kind, 'applies' | 'check'> = {
  applies: () => true,
  check: (spec, dtype, { args }) => checkValues(spec, dtype, args),
};

function gradients(order: Order): Pick<Kind, 'applies' | 'check' | 'flavours'> {
  return {
    flavours: ['smooth'],
    applies: isDifferentiable,
    check: (spec, _, { args, constants }) => checkGradients(spec, args, constants, order),
  };
}

const KINDS: Record<string, Kind> = {
  values: {
    ...values,
    inputs: DEFAULT_RUNS,
    budgets: [12, 60, 300, 60, 300, 1000, 300, 4000],
    flavours: ['ordinary'],
  },
  edges: {
    ...values,
    applies: (spec, dtype) => dtype !== 'bool' && dtype !== 'string' && edgesOf(spec, dtype) !== 'none',
    inputs: 24,
    budgets: [12, 60, 300, 60, 300, 4000],
    flavours: ['edges', 'corners', 'edges', 'edges'],
  },
  large: {
    ...values,
    applies: (_, dtype) => dtype !== 'string',
    inputs: 4,
    budgets: [36_000, 140_000, 70_000, 18_000, 36_000, 9000, 70_000, 280_000],
    flavours: ['edges', 'ordinary', 'ordinary'],
    // Core makes complex ops of real kernels, whose own cases are large.
    otherDtypes: { int32: 0.5, bool: 0.25, complex64: 0.05 },
  },
  'long-sums': {
    ...values,
    applies: (spec, dtype) => dtype === 'float32' && spec.accuracy.isPairwise === true,
    inputs: 6,
    budgets: [30_000],
    flavours: ['level'],
  },
  memory: {
    inputs: 4,
    budgets: [60, 2000, 300, 60],
    flavours: ['ordinary'],
    applies: (spec, dtype) => dtype === spec.dtypes[0],
    check: (spec, dtype, { args, again }, choices) =>
      checkReuse(spec, dtype, [args, again(redraw(choices, 'options')), again(redraw(choices, 'contents'))]),
  },
  gradient: { ...gradients(1), inputs: 10, budgets: [12, 40, 100, 40, 1200] },
  'large-gradient': {
    ...gradients(1),
    applies: (spec, dtype) => spec.gradientKernels === true && dtype === 'float32',
    inputs: 2,
    budgets: [36_000, 18_000, 9000, 9000],
  },
  'second-gradient': { ...gradients(2), inputs: 4, budgets: [12, 40] },
};

function drawArgs(spec: Spec, dtype: DType, choices: Choices, budget: number, flavour: Flavour): Drawn {
  const draw = new Draw(choices, { dtype, budget, flavour, edges: edgesOf(spec, dtype) });
  const again = (others: Choices): Args => drawArgs(spec, dtype, others, budget, flavour).args;
  return { args: spec.args(draw), constants: draw.constants, again };
}

function caseOf(spec: Spec, kind: string, detail: string | undefined, run: Case['run'], dtype?: DType): Case {
  return { address: addressOf(spec.op, spec.variant, kind, detail), op: spec.op, kind, dtype, run };
}

function drawnCase(spec: Spec, name: string, kind: Kind, dtype: DType): Case {
  const share = (spec.effort ?? 1) * (dtype === spec.dtypes[0] ? 1 : 0.5);
  const scale = dtype === spec.dtypes[0] ? 1 : (kind.otherDtypes?.[dtype] ?? 1);
  const run: Case['run'] = (seed, runs) =>
    search(seed, Math.ceil((kind.inputs * share * runs) / DEFAULT_RUNS), (choices) => {
      const inTurn = <T>(list: readonly T[]): T => list[choices.turn % list.length];
      const drawn = drawArgs(spec, dtype, choices, scale * inTurn(kind.budgets), inTurn(kind.flavours));
      return {
        describe: () => formatCall(spec.op, drawn.args),
        check: () => kind.check(spec, dtype, drawn, choices),
      };
    });
  return caseOf(spec, name, dtype, run, dtype);
}

function attempt(spec: Spec, args: Args, check: Attempt['check']): Attempt {
  return { describe: () => formatCall(spec.op, args), check };
}

function refusalCases(spec: Spec): Case[] {
  const [dtype] = spec.dtypes;
  const valid = sample(spec, dtype).args;
  // The valid call afterwards shows that the engine goes on.
  const refusal = (name: string, args: Args, options: RefusalOptions = {}): Case =>
    caseOf(spec, 'refuses', name, () =>
      tryEach([
        attempt(spec, args, () => checkRefusal(spec, args, options)),
        ...(options.unseen
          ? [attempt(spec, args, () => checkRefusal(spec, args, { ...options, computed: true }))]
          : []),
        attempt(spec, valid, () => checkValues(spec, dtype, valid)),
      ]),
    );
  const cases = Object.entries(spec.refuses ?? {}).map(([name, args]) =>
    refusal(name, args, { unseen: spec.unseen?.[name] }),
  );
  const foreign = (['complex64', 'string'] as const).filter(
    (each) => !spec.variant && !spec.dtypes.includes(each),
  );
  for (const refused of spec.refusesDtypes ?? foreign) {
    const { args } = sample(spec, refused);
    if (holds(args, (x) => x.dtype === refused)) cases.push(refusal(refused, args));
  }
  if (!spec.variant && holds(valid, () => true))
    cases.push(refusal('disposed tensors', valid, { disposed: true }));
  return cases;
}

export function casesOf(spec: Spec): Case[] {
  const drawn = Object.entries(KINDS).flatMap(([name, kind]) =>
    spec.dtypes
      .filter((dtype) => kind.applies(spec, dtype))
      .map((dtype) => drawnCase(spec, name, kind, dtype)),
  );
  const examples = (spec.examples ?? []).map((args) => {
    const dtype = holds(args, (x) => x.dtype === 'complex64') ? 'complex64' : spec.dtypes[0];
    return attempt(spec, args, () => checkValues(spec, dtype, args));
  });
  const fixed = examples.length > 0 ? [caseOf(spec, 'examples', undefined, () => tryEach(examples))] : [];
  return [...drawn, ...fixed, ...refusalCases(spec)];
}
