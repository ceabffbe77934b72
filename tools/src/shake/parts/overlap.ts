// Runs of models that overlap, fail, nest, and have their model disposed of under them.
import assert from 'node:assert/strict';
import { setImmediate } from 'node:timers/promises';
import * as tf from '@isotensor/core';
import { registerOp, unregisterOp } from '@isotensor/models';
import { Dice } from '../dice';
import { during, type Part } from '../setting';
import { Operand, verify } from '../work/case';
import { ask, floatInput, load, loadConvnet, loadRecurrent, node, type Served } from '../work/models';

type Client = (dice: Dice, shared: readonly Served[]) => Promise<unknown>;

/** A model with an op of the user's in its middle, which calls `hook`. */
async function loadHooked(dice: Dice, hook: () => void): Promise<Served> {
  const gain = Operand.floats(dice, [40]);
  const type = `Hook${dice.int(0, 2 ** 30)}`;
  const nodes = [
    floatInput('x'),
    node('a', 'Mul', 'x gain'),
    node('b', type, 'a'),
    node('y', 'Mul', 'b gain'),
  ];
  registerOp(type, { run: ([x]) => (hook(), x) });
  return {
    model: await load(nodes, { gain }).finally(() => unregisterOp(type)),
    request(dice) {
      const x = Operand.floats(dice, [dice.size(9), 40]);
      const expected = (i: number, j: number): number => x.at(i, j) * gain.at(j) ** 2;
      return { name: 'the model with a hook', inputs: { x }, shape: x.shape, expected };
    },
  };
}

const CLIENTS: Record<string, Client> = {
  'a request'(dice, shared) {
    const { model, request } = dice.pick(shared);
    return ask(model, request(dice), dice);
  },
  'a request in an async scope'(dice, [{ model, request }]) {
    const drawn = request(dice);
    return tf.tidyAsync(async (scope) => {
      const x = drawn.inputs.x.tensor();
      await scope.wait(setImmediate());
      const { y } = await scope.wait(model.run({ x }));
      await scope.wait(verify(y.clone(), drawn, dice));
    });
  },
  'a request that fails on its way'(dice, shared) {
    const { model, request } = dice.pick(shared);
    const drawn = request(dice);
    const x = Operand.floats(dice, drawn.inputs.x.shape.with(-1, 3));
    return assert.rejects(
      ask(model, { ...drawn, inputs: { ...drawn.inputs, x } }, dice),
      /node '(product|start)'/,
    );
  },
  'a watcher that throws'(dice, [, { model, request }]) {
    let nodesLeft = dice.int(1, 5);
    const onNode = (): void => assert(--nodesLeft > 0, 'seen enough');
    return assert.rejects(ask(model, request(dice), dice, { onNode }), /seen enough/);
  },
  async 'a run inside a run'(dice, [, { model, request }]) {
    const inner: Promise<void>[] = [];
    const onNode = (): void => void (inner.length < 3 && inner.push(askNow({ model, request }, dice)));
    await Promise.all([ask(model, request(dice), dice, { onNode }), ...inner]);
  },
  async 'dispose while the answer is on its way'(dice) {
    const { model, request } = await loadRecurrent(dice);
    const answered = ask(model, request(dice), dice);
    model.dispose();
    await Promise.all([answered, assert.rejects(ask(model, request(dice), dice), /the model is disposed/)]);
  },
  async 'dispose by a watcher'(dice) {
    const { model, request } = await loadRecurrent(dice);
    await ask(model, request(dice), dice, { onNode: () => model.dispose() });
  },
  async 'dispose by an op of the model'(dice) {
    const { model, request }: Served = await loadHooked(dice, () => model.dispose());
    await ask(model, request(dice), dice);
  },
};

/** As `ask`, but done with its tensors when it returns, as it must be inside another's scope. */
function askNow({ model, request }: Served, dice: Dice): Promise<void> {
  const drawn = request(dice);
  const feeds = (): [string, tf.Tensor][] =>
    Object.entries(drawn.inputs).map(([name, input]) => [name, input.tensor()]);
  return verify(
    tf.tidy(() => model.runSync(Object.fromEntries(feeds()), ['y']).y),
    drawn,
    dice,
  );
}

export const overlap: Part = async ({ seed, isShort }) => {
  const dice = new Dice(seed, 'overlap');
  const shared = [await loadConvnet(dice), await loadRecurrent(dice)];
  const names = Object.keys(CLIENTS);
  const [waves, requests] = isShort ? [1, 4] : [10, 24];
  for (let wave = 0; wave < waves; wave++) {
    const clients = [...names, ...new Array<string>(requests).fill(names[0])].map(async (name) => {
      const own = dice.fork();
      for (let turns = own.int(0, 2); turns > 0; turns--) await setImmediate();
      await during(name, () => CLIENTS[name](own, shared));
    });
    await Promise.all(clients);
  }
  for (const { model } of shared) model.dispose();
  return `${waves * (names.length + requests)} clients`;
};
