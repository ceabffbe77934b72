import { difference } from '../src/bench/host-tensor';
import { parseOptions } from '../src/bench/options';
import { race } from '../src/bench/race';
import { faults, formatReport, summarise } from '../src/bench/report';
import { geometricMean, median } from '../src/bench/statistics';

const vector = (...values) => ({ shape: [values.length], data: Float32Array.from(values) });
const timed = (milliseconds) => ({ status: 'timed', milliseconds, rounds: [milliseconds] });

function contestant(label, times, overrides = {}) {
  return {
    label,
    prepare: async () => vector(1, 2),
    round: async () => times.shift(),
    release: async () => {},
    ...overrides,
  };
}

describe('statistics', () => {
  test('the median orders by value, and leaves its argument alone', () => {
    const values = [100, 9, 20];
    expect(median(values)).toBe(20);
    expect(values).toEqual([100, 9, 20]);
    expect(median([4, 1, 1000, 2])).toBe(3);
    expect(median([7])).toBe(7);
  });

  test('in the geometric mean, twice as fast and twice as slow cancel', () => {
    expect(geometricMean([2, 0.5])).toBeCloseTo(1, 12);
    expect(geometricMean([1, 3, 9])).toBeCloseTo(3, 12);
  });
});

describe('comparing results', () => {
  test('rounding noise passes, beside zero too', () => {
    expect(difference(vector(1e-6, 100.0001), vector(0, 100))).toBeUndefined();
  });

  test('one wrong element is named, however small the whole result is', () => {
    expect(difference(vector(1e-9, 2.01e-9), vector(1e-9, 2e-9))).toMatch(/^element 1 /);
  });

  test('the shape counts', () => {
    expect(difference({ ...vector(1, 2), shape: [2, 1] }, vector(1, 2))).toMatch('[2,1] against [2]');
  });

  test.each([NaN, Infinity])('%p agrees with nothing', (value) => {
    expect(difference(vector(1, value), vector(1, 2))).toMatch(/^element 1 /);
    expect(difference(vector(1, 2), vector(1, value))).toMatch(/^element 1 /);
    expect(difference(vector(1, value), vector(1, value))).toMatch(/^element 1 /);
  });
});

describe('a race', () => {
  test('gives each contestant the median of its rounds', async () => {
    const outcomes = await race('work', [contestant('a', [5, 90, 4]), contestant('b', [1, 2, 3])], 3);
    expect(outcomes.a).toEqual({ status: 'timed', milliseconds: 5, rounds: [5, 90, 4] });
    expect(outcomes.b.milliseconds).toBe(2);
  });

  test('goes in turns, and rotates who is first', async () => {
    const turns = [];
    const contestants = [...'abc'].map((label) =>
      contestant(label, [], { round: async () => turns.push(label) }),
    );
    await race('work', contestants, 3);
    expect(turns.join('')).toBe('abcbcacab');
  });

  test('takes one round even when it has no patience, and no more', async () => {
    const outcomes = await race('work', [contestant('a', [5, 6, 7])], 3, 0);
    expect(outcomes.a.rounds).toEqual([5]);
  });

  test('does not time a result that differs', async () => {
    const wrong = contestant('b', [], { prepare: async () => vector(1, 3), round: jest.fn() });
    const outcomes = await race('work', [contestant('a', [1]), wrong], 1);
    expect(outcomes.b).toEqual({ status: 'mismatch', reason: 'element 1 is 3.000000 against 2.000000 on a' });
    expect(wrong.round).not.toHaveBeenCalled();
  });

  test.each(['prepare', 'round', 'release'])('goes on when one contestant fails to %s', async (step) => {
    const fail = jest.fn().mockRejectedValue(new Error('no such kernel'));
    const outcomes = await race(
      'work',
      [contestant('a', [1, 1], { [step]: fail }), contestant('b', [2, 4])],
      2,
    );
    expect(outcomes.a).toEqual({ status: 'failed', reason: 'no such kernel' });
    expect(outcomes.b.milliseconds).toBe(3);
    expect(fail).toHaveBeenCalledTimes(1);
  });
});

describe('the report', () => {
  const comparison = { title: 'vs peer', subject: 'us', baseline: 'peer' };
  const rows = [
    { workload: 'won', outcomes: { us: timed(0.25), peer: timed(2) } },
    { workload: 'lost', outcomes: { us: timed(20), peer: timed(10) } },
    { workload: 'broken', outcomes: { us: { status: 'failed', reason: 'why' }, peer: timed(1) } },
  ];

  test('sums up ratios of speed over the workloads that both sides completed', () => {
    expect(summarise(rows, comparison)).toEqual({ geometricMean: expect.closeTo(2), lowest: 0.5, count: 2 });
    expect(summarise(rows.slice(2), comparison)).toBeUndefined();
  });

  test('shows a failure, and that the mean leaves it out', () => {
    const setting = { machine: 'CPU', versions: {}, threads: 1, rounds: 1, notes: [] };
    const text = formatReport({ ...setting, labels: ['us', 'peer'], comparisons: [comparison], rows });
    const lines = text.replace(/ +/g, ' ').split('\n');
    expect(lines).toContain('| won | 250 µs | 2.00 ms | 8.00 |');
    expect(lines).toContain('| broken | failed | 1.00 ms | - |');
    expect(lines).toContain('| **workloads counted** | | | 2 of 3 |');
    expect(faults(rows)).toEqual(['**failed**: broken on us: why']);
  });
});

describe('the options', () => {
  test('select workloads by any part of their name, and peers by name', () => {
    const options = parseOptions(['--only', 'resnet,TINY,add', '--peers', 'ort-node', '--threads', '2']);
    expect(options).toMatchObject({ workloads: ['tiny add', 'ResNet-18'], peers: ['ort-node'], threads: 2 });
    expect(parseOptions(['--peers', 'none'])).toMatchObject({ peers: [], threads: 1 });
  });

  test('race every backend that has a peer, unless an option is for the CPU alone', () => {
    expect(parseOptions([]).backends).toEqual(['cpu', 'webgpu', 'webgl']);
    expect(parseOptions(['--threads', '2']).backends).toEqual(['cpu']);
    expect(parseOptions(['--backends', 'webgl', '--peers', 'none']).backends).toEqual(['webgl']);
    expect(parseOptions(['--memory']).backends).toContain('cuda');
  });

  test.each([
    ['--backends', 'cuda'],
    ['--threads', '0'],
    ['--rounds', '1.5'],
    ['--only', 'no such work'],
    ['--peers', 'nobody'],
    ['--json', 'no/such/folder/report.json'],
  ])('refuse %s %s', (flag, value) => {
    expect(() => parseOptions([flag, value])).toThrow(flag);
  });
});
