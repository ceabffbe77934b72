import assert from 'node:assert/strict';
import * as tf from '@isotensor/core';
import { compile } from '@isotensor/graph';
import { loadModel, type Model } from '@isotensor/models';
import { smallModel } from '../../model-server/example';
import type { Dice } from '../dice';
import { during } from '../setting';
import { attempt, type Case, Operand, verify } from './case';
import { LAYERS } from './layers';
import { MISHAPS } from './mishaps';
import { ask, loadConvnet, loadRecurrent, type Served } from './models';
import { OPS } from './ops';
import { Learner, trainTwins } from './training';

const CASES = { ...OPS, ...LAYERS };
export const CASE_NAMES = Object.keys(CASES);

export const drawCase = (dice: Dice, name = dice.pick(CASE_NAMES)): Case => ({ name, ...CASES[name](dice) });

/** A compiled function runs plainly, is recorded, and is replayed. */
const RUNS_TO_REPLAY = 3;

/** It is returned by a traced function, and so lives for as long as the trace does. */
class Token {
  readonly isToken = true;
}

/** A program that lives long: it holds models, a compiled function and a learner, and does one job after another. */
export class Program {
  private tokens: WeakRef<Token>[] = [];
  private readonly learner = new Learner();
  private readonly compiled = compile((compute: Case['compute'], ...inputs: tf.Tensor[]) => {
    const token = new Token();
    this.tokens.push(new WeakRef(token));
    return { y: compute(...inputs), token };
  });

  /** With how often each comes. */
  private readonly jobs: [name: string, weight: number, job: (dice: Dice) => unknown][] = [
    ['eager ops', 8, (dice) => attempt(drawCase(dice), dice)],
    ['a compiled function', 4, (dice) => this.runCompiled(dice)],
    ['a model', 6, (dice) => this.runModel(dice.pick(this.served), dice)],
    ['training', 3, (dice) => this.learner.step(dice)],
    ['a mishap', 2, (dice) => this.stumble(dice)],
    ['a new model', 1, (dice) => this.loadAndRun(dice)],
    ['new training', 1, trainTwins],
    ['a real model', 1, (dice) => this.runReal(dice)],
  ];

  private constructor(
    private readonly served: readonly Served[],
    private readonly real: Model,
  ) {}

  static async start(dice: Dice): Promise<Program> {
    return new Program([await loadConvnet(dice), await loadRecurrent(dice)], await loadModel(smallModel()));
  }

  /** How many traces its compiled function holds. It is right after a collection. */
  get traces(): number {
    this.tokens = this.tokens.filter((token) => token.deref());
    return this.tokens.length;
  }

  /** Does one job, and checks it. `isLight` leaves out the rare jobs, which compile many kernels. */
  async step(dice: Dice, isLight = false): Promise<void> {
    const jobs = this.jobs.filter(([, weight]) => weight > 1 || !isLight);
    const [name, , job] = dice.pick(jobs.flatMap((entry) => new Array<typeof entry>(entry[1]).fill(entry)));
    await during(name, () => job(dice));
  }

  dispose(): void {
    for (const part of [this.compiled, this.learner, this.real, ...this.served.map(({ model }) => model)])
      part.dispose();
  }

  /** Some of the inputs are captured, as weights are, and so folded and packed. */
  private async runCompiled(dice: Dice): Promise<void> {
    const drawn = drawCase(dice);
    const fed = dice.int(1, drawn.inputs.length);
    const compute = (...inputs: tf.Tensor[]): tf.Tensor =>
      drawn.compute(...inputs, ...drawn.inputs.slice(fed).map((input) => input.tensor()));
    const call = (...inputs: tf.Tensor[]): tf.Tensor => this.compiled(compute, ...inputs.slice(0, fed)).y;
    for (let run = 0; run < RUNS_TO_REPLAY; run++) await attempt(drawn, dice, call);
  }

  private runModel({ model, request }: Served, dice: Dice): Promise<void> {
    return ask(model, request(dice), dice);
  }

  private async loadAndRun(dice: Dice): Promise<void> {
    const served = await dice.pick([loadConvnet, loadRecurrent])(dice);
    await this.runModel(served, dice).finally(() => served.model.dispose());
  }

  /** A run that is watched is not compiled, and so tells what the other should give. */
  private runReal(dice: Dice): Promise<void> {
    const { real } = this;
    const x = Operand.floats(dice, [dice.size(2), 32, 32, 3]);
    const run = (onNode?: () => void): tf.Tensor =>
      Object.values(real.runSync({ [real.inputs[0].name]: x.tensor() }, undefined, { onNode }))[0];
    const plain = tf.tidy(() => run(() => undefined).arraySync() as number[][]);
    const expected = (i: number, j: number): number => plain[i][j];
    return verify(
      tf.tidy(run),
      { name: 'its output', shape: [plain.length, plain[0].length], expected },
      dice,
    );
  }

  private stumble(dice: Dice): Promise<void> {
    const [message, mishap] = dice.pick(MISHAPS);
    const x = Operand.floats(dice, [dice.size(50), 1 + dice.size(50)]);
    return assert.rejects(
      tf.tidyAsync((scope) => mishap(x.tensor(), scope)),
      message,
    );
  }
}
