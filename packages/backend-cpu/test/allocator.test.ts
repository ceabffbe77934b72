import fc from 'fast-check';
import { Allocator } from '../src/memory/allocator';

const START = 1024;

function allocatorOf(bytes) {
  const allocator = new Allocator(START);
  allocator.extendTo(START + bytes);
  return allocator;
}

test('live blocks are aligned, inside the range and apart, and all merge again once freed', () => {
  const total = 1 << 20;
  const steps = fc.array(fc.record({ frees: fc.boolean(), amount: fc.nat(40_000) }), { maxLength: 200 });
  const property = fc.property(steps, (list) => {
    const allocator = allocatorOf(total);
    const live = [];
    for (const { frees, amount } of list) {
      if (frees && live.length > 0) allocator.release(live.splice(amount % live.length, 1)[0].block);
      else {
        const block = allocator.allocate(amount);
        if (block) live.push({ block, from: block.address, to: block.address + Math.max(amount, 1) });
      }
    }
    live.sort((a, b) => a.from - b.from);
    expect(live.filter(({ from }, i) => from % 64 !== 0 || from < (live[i - 1]?.to ?? START))).toEqual([]);
    expect(live.at(-1)?.to ?? 0).toBeLessThanOrEqual(START + total);
    for (const { block } of live) allocator.release(block);
    expect(allocator.allocate(total).address).toBe(START);
  });
  fc.assert(property, { seed: 1, numRuns: 200, size: 'max' });
});

test('a request that fails succeeds once the range reaches as far as it asks', () => {
  const allocator = allocatorOf(4096);
  allocator.allocate(1000);
  expect(allocator.allocate(10_000)).toBeUndefined();
  allocator.extendTo(allocator.endNeededFor(10_000));
  expect(allocator.allocate(10_000).address).toBe(START + 1024);
});

test('the only block that fits is found behind many that do not', () => {
  const allocator = allocatorOf(21 * 64 + 192 + 20 * 128);
  const blocks = [192, ...new Array(20).fill(128)].map(
    (bytes) => [allocator.allocate(bytes), allocator.allocate(64)][0],
  );
  for (const block of blocks) allocator.release(block);
  expect(allocator.allocate(192).address).toBe(START);
});

test('addresses and sizes above 2 GiB stay positive', () => {
  const allocator = allocatorOf(2 ** 32 - 2 * START);
  const large = allocator.allocate(3 * 2 ** 30);
  expect(allocator.allocate(64).address).toBe(START + 3 * 2 ** 30);
  allocator.release(large);
  expect(allocator.allocate(2 ** 31 + 64).address).toBe(START);
  expect(allocator.allocate(2 ** 32)).toBeUndefined();
});
