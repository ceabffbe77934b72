// The example server, under good, malformed and oversized requests, and with workers that are ended at work.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import * as tf from '@isotensor/core';
import { encodeNpy, loadModel, type Model } from '@isotensor/models';
import { serve, type Server, smallModel } from '../../model-server/example';
import { Dice } from '../dice';
import { checkFlat, codeBytes, readGauges, type Reading } from '../gauges';
import { during, type Part } from '../setting';
import { Operand, verify } from '../work/case';

const MAX_BYTES = 2 ** 22;
const MAX_QUEUE = 48;
/** The most that fits in a request, which keeps a worker busy for a while. */
const LARGEST_BATCH = 340;

type Answer = { status: number; error?: string } & Record<string, unknown>;

async function npyOf(operand: Operand): Promise<Uint8Array> {
  const x = operand.tensor();
  try {
    return await encodeNpy(x);
  } finally {
    x.dispose();
  }
}

const images = (dice: Dice, batch = dice.size(4)): Operand => Operand.floats(dice, [batch, 32, 32, 3]);

class Client {
  constructor(
    private readonly server: Server,
    private readonly model: Model,
    private readonly dice: Dice,
  ) {}

  async predict(): Promise<void> {
    const { model, dice } = this;
    const [x, [input], [output]] = [images(dice), model.inputs, model.outputs];
    const own = tf.tidy(() => model.runSync({ [input.name]: x.tensor() })[output.name]);
    const answer = await this.post(await npyOf(x));
    assert.equal(answer.status, 200, answer.error);
    const rows = answer[output.name] as number[][];
    await verify(
      own,
      { name: 'the answer', shape: [rows.length, rows[0].length], expected: (i, j) => rows[i][j] },
      dice,
    );
  }

  async malformed(): Promise<void> {
    const { dice } = this;
    const good = Buffer.from(await npyOf(images(dice, 1)));
    const bodies = [
      good.subarray(0, dice.int(0, good.length - 1)),
      Buffer.from(
        good.toString('latin1').replace('(1, 32, 32, 3), }      ', '(9999999, 32, 32, 3), }'),
        'latin1',
      ),
      Buffer.from('{"inputs": []}'),
      await npyOf(Operand.floats(dice, [dice.size(9), 5])),
      await npyOf(Operand.indices(dice, [1, 32, 32, 3], 9)),
    ];
    for (const body of bodies) {
      const { status, error = '' } = await this.post(body);
      assert.equal(status, 400);
      assert.match(error, /^(decodeNpy|run): /);
    }
  }

  async oversized(): Promise<void> {
    assert.equal((await this.post(new Uint8Array(MAX_BYTES + this.dice.size(MAX_BYTES)))).status, 413);
  }

  async hangUp(): Promise<void> {
    const { hostname, port } = new URL(this.server.url);
    const socket = connect(Number(port), hostname).resume();
    await once(socket.end('POST / HTTP/1.1\r\nHost: shake\r\nContent-Length: 99\r\n\r\nhalf'), 'close');
  }

  /** More requests than may wait. Those that get their turn are empty. */
  async flood(): Promise<void> {
    const answers = await Promise.all(
      Array.from({ length: 2 * MAX_QUEUE }, () => this.post(new Uint8Array(0))),
    );
    for (const { status } of answers) assert([400, 503].includes(status), `a flood got the status ${status}`);
  }

  /** Every worker is ended once one of them has the request. Whether it was too late is for the status to tell. */
  async loseWorker(): Promise<number> {
    const { pool } = this.server;
    while (pool.idleThreads < pool.threads.length) await setTimeout(10);
    let isAnswered = false;
    const answering = this.post(await npyOf(images(this.dice, LARGEST_BATCH))).finally(
      () => (isAnswered = true),
    );
    while (pool.idleThreads === pool.threads.length && !isAnswered) await setTimeout(1);
    await setTimeout(this.dice.int(1, 20));
    await Promise.all(pool.threads.map((worker) => worker.terminate()));
    return (await answering).status;
  }

  private async post(body: Uint8Array): Promise<Answer> {
    const response = await fetch(this.server.url, { method: 'POST', body: body as BodyInit });
    return { ...(await response.json()), status: response.status };
  }
}

export const server: Part = async ({ seed, isShort }) => {
  const dice = new Dice(seed, 'server');
  const model = await loadModel(smallModel());
  const running = await serve({ model: smallModel(), threads: 2, maxBytes: MAX_BYTES, maxQueue: MAX_QUEUE });
  const client = (): Client => new Client(running, model, dice.fork());
  const [waves, requests] = isShort ? [1, 6] : [10, 40];
  const wave = (): Promise<unknown> =>
    Promise.all([
      ...Array.from({ length: requests }, () => client().predict()),
      ...(['malformed', 'oversized', 'hangUp'] as const).map((kind) => during(kind, () => client()[kind]())),
    ]);
  const readings: Reading[] = [];
  let lost = 0;
  let code: number;
  try {
    await wave();
    code = codeBytes();
    for (let round = 0; round < waves; round++) {
      const status = await client().loseWorker();
      assert([200, 500].includes(status), `a request whose worker was ended got the status ${status}`);
      lost += Number(status === 500);
      await client().flood();
      await wave();
      readings.push(await readGauges());
    }
  } finally {
    await running.close();
    model.dispose();
  }
  assert(code === 0 || codeBytes() < code, 'workers that have ended have left their machine code behind');
  return `${(waves + 1) * requests} answers; ${lost} of ${waves} requests lost their worker\n${checkFlat(readings)}`;
};
