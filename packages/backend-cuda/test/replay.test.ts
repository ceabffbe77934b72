import * as tf from '@isotensor/core';
import { configureCuda } from '@isotensor/backend-cuda';
import { numbers, replayed, testReplays } from '../../kernels/test/replay/replays';
import { describeOnStandIn, NOTHING, start, stop } from './stand-in';

/** The calls that `body` makes, but for those that only choose the context. */
function callsOf(machine, body) {
  const before = { ...machine.calls };
  body();
  const added = Object.entries(machine.calls).map(([name, count]) => [name, count - (before[name] ?? 0)]);
  return Object.fromEntries(added.filter(([name, count]) => count > 0 && name !== 'cuCtxSetCurrent'));
}

/** Each step's result is the next one's input, as a variable's is. */
function training() {
  const swap = tf.tensor([0, 1, 1, 0], [2, 2]);
  const subject = replayed((weights) => weights.matMul(swap).add(1));
  let weights = tf.tensor([0, 10], [1, 2]);
  function steps(count) {
    for (let i = 0; i < count; i++) {
      const [next] = subject.run(weights);
      weights.dispose();
      weights = next;
    }
  }
  return { subject, steps, values: () => [...weights.dataSync()] };
}

describeOnStandIn('replays', () => {
  let machine;
  beforeAll(() => void (machine = start()));
  afterEach(() => expect(machine.reports).toEqual([]));
  testReplays();
});

describeOnStandIn('graphs', () => {
  test.each([false, true])('a steady run is one launch, and no other call (cuBLAS: %s)', (hasBlas) => {
    const machine = start({ hasBlas });
    const { subject, steps, values } = training();
    steps(8);
    expect(callsOf(machine, () => steps(10))).toEqual({ cuGraphLaunch: 10 });
    expect(values()).toEqual([18, 28]);
    subject.dispose();
    expect([machine.usage().graphs, machine.reports]).toEqual([0, []]);
  });

  test('a change of options is followed', () => {
    const machine = start({ hasBlas: true });
    const { steps } = training();
    steps(8);
    configureCuda({ cublas: false });
    expect(Object.keys(callsOf(machine, () => steps(1)))).not.toContain('cuGraphLaunch');
  });

  test.each(['cuStreamBeginCapture', 'cuGraphInstantiateWithFlags'])('runs go on if %s fails', (call) => {
    const machine = start();
    machine.fail(call, 801, Infinity);
    const { steps, values } = training();
    steps(10);
    expect([values(), machine.calls[call], machine.usage().graphs]).toEqual([[10, 20], 1, 0]);
  });

  test.each(['cuGraphDestroy', 'cuGraphLaunch'])(
    'a run whose %s fails is done again, launch by launch',
    (call) => {
      const machine = start();
      machine.fail(call, 987);
      const { steps, values } = training();
      steps(10);
      expect(machine.calls[call]).toBeGreaterThan(0);
      expect(values()).toEqual([10, 20]);
    },
  );

  test('a graph that cannot be destroyed is told of', () => {
    start().fail('cuGraphExecDestroy', 987);
    const { subject, steps } = training();
    steps(10);
    expect(() => subject.dispose()).toThrow('cuGraphExecDestroy failed with CUDA error 987');
  });

  test('recordings give their memory back before an allocation is refused', () => {
    const machine = start();
    const { steps, values } = training();
    steps(8);
    machine.fail('cuMemAlloc', 2);
    numbers([2000]);
    expect(machine.usage().graphs).toBe(0);
    steps(8);
    expect([values(), machine.reports]).toEqual([[16, 26], []]);
  });

  test('a recording does not outlive its backend', () => {
    const machine = start();
    const { steps, values } = training();
    steps(8);
    stop();
    expect(machine.usage()).toEqual(NOTHING);
    start();
    steps(8);
    expect(values()).toEqual([16, 26]);
  });
});
