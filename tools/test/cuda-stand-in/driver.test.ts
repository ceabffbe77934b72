import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import fc from 'fast-check';
import { StandIn } from '../../src/cuda-stand-in/stand-in';
import { Device } from './device';

const EMPTY = '.version 7.0 .target sm_70 .address_size 64 .entry main() { ret; }';

describe('a stream', () => {
  function startCopy(device) {
    const host = device.pinned(4);
    device.call('cuMemcpyDtoHAsync', host.address, device.upload(Int32Array.of(7)), 4, device.stream);
    return new Int32Array(host.buffer);
  }

  test('shows the host nothing before it has waited', () => {
    const device = new Device();
    const seen = startCopy(device);
    expect(seen[0]).not.toBe(7);
    device.call('cuStreamSynchronize', device.stream);
    expect(seen[0]).toBe(7);
  });

  test('runs up to an event and no further, after the set number of polls', () => {
    const device = new Device({ polls: 2 });
    const event = device.make('cuEventCreate', 2);
    const before = startCopy(device);
    device.call('cuEventRecord', event, device.stream);
    const after = startCopy(device);
    expect([1, 2, 3].map(() => [device.driver.cuEventQuery(event), before[0] === 7])).toEqual([
      [600, false],
      [600, false],
      [0, true],
    ]);
    device.call('cuEventSynchronize', event);
    expect(after[0]).not.toBe(7);
  });

  test('reads pinned memory late, so that reusing it too soon shows', () => {
    const device = new Device();
    const [host, address] = [device.pinned(4), device.make('cuMemAlloc', 4)];
    new Int32Array(host.buffer)[0] = 1;
    device.call('cuMemcpyHtoDAsync', address, host.address, 4, device.stream);
    new Int32Array(host.buffer)[0] = 2;
    expect(device.download(address, new Int32Array(1))[0]).toBe(2);
  });

  test('refuses a copy past the end of either side', () => {
    const device = new Device();
    const copy = (deviceBytes, hostBytes) => () =>
      device.call(
        'cuMemcpyHtoDAsync',
        device.make('cuMemAlloc', deviceBytes),
        device.pinned(hostBytes).address,
        8,
        0,
      );
    expect(copy(4, 8)).toThrow('out of bounds');
    expect(copy(8, 4)).toThrow('overrun a pinned block');
  });
});

test('memory that is freed in any order can be allocated whole again', () => {
  const device = new Device({ memoryBytes: 2 ** 16 });
  const plans = fc.array(fc.tuple(fc.integer({ min: 1, max: 4000 }), fc.nat()), { maxLength: 16 });
  const property = fc.property(plans, (plan) => {
    const made = plan.map(([bytes, order]) => ({ address: device.make('cuMemAlloc', bytes), order }));
    for (const { address } of made.sort((a, b) => a.order - b.order)) device.call('cuMemFree', address);
    const whole = device.make('cuMemAlloc', 2 ** 16);
    expect(() => device.make('cuMemAlloc', 1)).toThrow(/^2 /);
    device.call('cuMemFree', whole);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
  expect(device.standIn.usage()).toMatchObject({ bytes: 0, allocations: 0 });
});

test('calls need a driver, a device, cuInit, a current context and live handles', () => {
  const report = () => {};
  expect(() => new StandIn({ hasDriver: false }).openDriver()).toThrow('libcuda');
  expect(new StandIn({ devices: 0 }).openDriver().cuInit(0)).toBe(100);
  const driver = new StandIn({ report }).openDriver();
  const allocate = () => driver.cuMemAlloc(new BigUint64Array(1), 4);
  expect([allocate(), driver.cuInit(0), allocate(), driver.cuDeviceGet(new Int32Array(1), 1)]).toEqual([
    3, 0, 201, 101,
  ]);
  const device = new Device();
  expect(device.driver.cuEventQuery(device.stream)).toBe(400);
});

test('a call fails as often as it is told to', () => {
  const { standIn, driver } = new Device();
  standIn.fail('cuMemAlloc', 2, 2);
  expect([1, 2, 3].map(() => driver.cuMemAlloc(new BigUint64Array(1), 4))).toEqual([2, 2, 0]);
});

test('a failed kernel breaks its context until that is released', () => {
  const device = new Device();
  device.standIn.failKernel(700);
  device.launch(device.load(EMPTY), 'main', {});
  expect(() => device.call('cuStreamSynchronize', device.stream)).toThrow(/^700/);
  expect(() => device.make('cuMemAlloc', 4)).toThrow(/^700/);
  device.call('cuDevicePrimaryCtxRelease', 0);
  expect(() => device.make('cuMemAlloc', 4)).toThrow(/^709/);
  device.call('cuCtxSetCurrent', device.make('cuDevicePrimaryCtxRetain', 0));
  expect(device.make('cuMemAlloc', 4)).toBeGreaterThan(0);
});

test('each module is kept in the given folder, once', () => {
  const ptxFolder = mkdtempSync(path.join(tmpdir(), 'isotensor-ptx-'));
  try {
    const device = new Device({ ptxFolder });
    device.load(EMPTY);
    device.load(EMPTY);
    expect(readdirSync(ptxFolder).map((name) => readFileSync(path.join(ptxFolder, name), 'utf8'))).toEqual([
      EMPTY,
    ]);
  } finally {
    rmSync(ptxFolder, { recursive: true });
  }
});

describe('cuBLAS', () => {
  // [[1, 2, 3], [4, 5, 6]] times [[1, 0], [0, 1], [1, 1]] is [[4, 5], [10, 11]].
  const [aByColumns, aByRows, bByColumns, bByRows] = [
    [1, 4, 2, 5, 3, 6],
    [1, 2, 3, 4, 5, 6],
    [1, 0, 1, 0, 1, 1],
    [1, 0, 0, 1, 1, 1],
  ];

  function multiply({ a = aByColumns, opA = 0, lda = 2, b = bByColumns, opB = 0, ldb = 3, ...rest }) {
    const { batches = 1, beta = 0, mode = 0, c = new Float32Array(4 * batches).fill(NaN) } = rest;
    const device = new Device({ hasBlas: true });
    const blas = device.standIn.openBlas();
    const made = new BigUint64Array(1);
    blas.cublasCreate(made);
    const handle = Number(made[0]);
    blas.cublasSetStream(handle, device.stream);
    blas.cublasSetMathMode(handle, mode);
    const [x, y, z] = [a, b, c].map((values) => device.upload(Float32Array.from(values)));
    const operands = [Float32Array.of(1), x, lda, 6, y, ldb, 0, Float32Array.of(beta), z, 2, 4];
    const status = blas.cublasSgemmStridedBatched(handle, opA, opB, 2, 2, 3, ...operands, batches);
    return status || [...device.download(z, new Float32Array(c.length))];
  }

  test('can be absent', () => expect(new StandIn({ hasBlas: false }).openBlas()).toBeUndefined());

  test('works by columns, and transposes when told', () => {
    expect(multiply({})).toEqual([4, 10, 5, 11]);
    expect(multiply({ a: aByRows, opA: 1, lda: 3, b: bByRows, opB: 1, ldb: 2 })).toEqual([4, 10, 5, 11]);
  });

  test('steps through batches, and adds beta times C', () => {
    const a = [...aByColumns, ...aByColumns.map((x) => -x)];
    expect(multiply({ a, batches: 2, beta: 2, c: Array(8).fill(1) })).toEqual([6, 12, 7, 13, -2, -8, -3, -9]);
  });

  test('rounds to TF32 only in that mode', () => {
    const a = [1 + 2 ** -15, 0, 0, 0, 0, 0];
    expect([multiply({ a })[0], multiply({ a, mode: 3 })[0]]).toEqual([a[0], 1]);
  });

  test('refuses a short leading dimension, and faults past an allocation', () => {
    expect(multiply({ opA: 1, lda: 2 })).toBe(7);
    expect(() => multiply({ lda: 3 })).toThrow(/^700 out of bounds/);
  });
});
