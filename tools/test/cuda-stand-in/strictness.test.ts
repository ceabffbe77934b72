import { GARBAGE } from '../../src/cuda-stand-in/machine/layout';
import { Device } from './device';

/** A kernel on one buffer. %r0 is the thread, %r1 is four times that, and %p0 holds in the first thread. */
const ptxOf = (body, { head = '.version 7.0 .target sm_70', tuning = '' } = {}) => `${head} .address_size 64
.visible .entry main(.param .u64 data) ${tuning} {
  .reg .pred %p<2>; .reg .u32 %r<6>; .reg .f32 %f<4>; .reg .u64 %rd<2>;
  .shared .align 4 .b8 first[256]; .shared .align 16 .b8 second[256]; .local .align 4 .b8 own[8];
  ld.param.u64 %rd0, [data]; mov.u32 %r0, %tid.x; shl.b32 %r1, %r0, 2; setp.eq.u32 %p0, %r0, 0;
  mov.u32 %r2, first; add.u32 %r2, %r2, %r1;
  ${body}
}`;

function run(body, shape = { block: 64 }, options = {}) {
  const device = new Device();
  const data = new Int32Array(5);
  device.run(device.load(ptxOf(body, options)), 'main', shape, data);
  return data;
}

test.each([
  ['frob.u32 %r3, %r0;', 'line 7: unknown instruction frob.u32'],
  ['add.rz.f32 %f0, %f1, %f2;', 'unknown instruction add.rz.f32'],
  ['fma.f32 %f0, %f1, %f2, %f3;', 'unknown instruction fma.f32'],
  ['setp.ltu.s32 %p1, %r0, 1;', 'no comparison .ltu'],
  ['add.f32 %f0, %f1, %r0;', '%r0 is .u32, where .f32 is needed'],
  ['add.u64 %rd1, %rd0, %r0;', '%r0 is .u32, where .u64 is needed'],
  ['ld.global.u32 %r3, [%r0];', '%r0 is .u32, where .u64 is needed'],
  ['@%r0 ret;', 'where .pred is needed'],
  ['add.f32 %f0, %f1, 1;', 'an integer stands where a float'],
  ['add.u32 %r3, %r0, 0f3F800000;', 'a float stands where'],
  ['mov.u32 %r6, 0;', '%r6 is not declared'],
  ['{ .reg .u32 t; } mov.u32 t, 0;', 't is not declared'],
  ['add.u32 %r3, %tid.x, 1;', '%tid.x needs a mov'],
  ['add.u32 %r3, %r0;', 'takes 3 operands'],
  ['ld.global.v4.f32 {%f0, %f1}, [%rd0];', 'needs a vector of 4'],
  ['ld.param.u32 %r3, [data+8];', 'reads outside data'],
  ['bra nowhere;', 'no label nowhere'],
  ['here: here: ret;', 'stands twice'],
  ['mov.u32 %r3, 0 ret;', "expected ';'"],
  ['// é', 'must be ASCII'],
  ['cvt.rna.tf32.f32 %r3, %f0;', 'needs .target sm_80'],
  ['.shared .b8 big[49153]; mov.u32 %r3, big;', 'static shared memory'],
])('refuses to load %s', (body, message) => {
  expect(() => run(body)).toThrow(/^218 /);
  expect(() => run(body)).toThrow(message);
});

test('refuses PTX that is too new for the driver or the device', () => {
  const load = (head, settings) => () => new Device(settings).load(ptxOf('', { head }));
  expect(load('.version 7.0 .target sm_70', { driverVersion: 10_020 })).toThrow(/^222/);
  expect(load('.version 7.0 .target sm_80', { computeCapability: 75 })).toThrow('beyond this sm_75');
  expect(load('.version 7.0 .target sm_90', { computeCapability: 90 })).toThrow('has no target sm_90');
});

const store = 'st.shared.u32 [%r2], %r0;';
const readFirst = 'ld.shared.u32 %r3, [first];';
const shuffle = 'shfl.sync.bfly.b32 %r3, %r0, 1, 31';

test.each([
  [
    'ld.global.u32 %r3, [%rd0+20];',
    700,
    'thread 0, line 7: out of bounds: 4 bytes at offset 20 of an allocation of 20',
  ],
  ['st.global.u32 [%rd0+-4], 0;', 700, 'out of bounds: 4 bytes at offset -4'],
  ['ld.global.v2.f32 {%f0, %f1}, [%rd0+16];', 700, 'out of bounds: 8 bytes'],
  ['red.global.add.s32 [%rd0+20], 1;', 700, 'out of bounds'],
  ['mov.u64 %rd1, 0; ld.global.u32 %r3, [%rd1];', 700, 'in no allocation'],
  ['ld.global.u32 %r3, [%rd0+2];', 716, 'misaligned'],
  ['st.global.v4.f32 [%rd0+4], {%f0, %f1, %f2, %f3};', 716, 'misaligned: 16 bytes'],
  [
    'mov.u32 %r3, second; st.shared.u32 [%r2+4], 0;',
    700,
    'thread 63, line 7: out of bounds: 4 bytes at offset 256 of first',
  ],
  ['ld.shared.u32 %r3, [second+-4];', 700, 'offset -4 of second'],
  ['ld.shared.v2.f32 {%f0, %f1}, [second+4];', 716, 'misaligned'],
  ['ld.shared.v2.f32 {%f0, %f1}, [first];', 716, 'which has .align 4'],
  ['st.local.u32 [own+8], 0;', 700, 'offset 8 of own'],
  ['@%p0 ret; bar.sync 0;', 719, 'thread 1 waits, but thread 0 has exited'],
  ['@%p0 bar.sync 0;', 719, 'thread 0 waits, but thread 1 has exited'],
  ['@%p0 bar.sync 0;\n@!%p0 bar.sync 0;', 719, 'thread 1 waits at line 8'],
  [`@!%p0 ${shuffle}, -1; bar.sync 0;`, 719, 'shfl.sync.bfly.b32: not all threads reach it'],
  [`${shuffle}, 0xffff;`, 719, 'thread 16 is not in its own mask'],
  [`${store} ${readFirst}`, 719, 'race: it reads what thread 0 wrote'],
  [`${store} bar.sync 0; ld.shared.u32 %r3, [first+8]; @%p0 st.shared.u32 [first+8], 0;`, 719, 'race'],
  [`${store} bar.sync 0; ld.shared.u32 %r3, [first+252]; ${store}`, 719, 'overwrites what thread 63 read'],
  ['st.shared.u32 [first], %r0;', 719, 'overwrites what thread 0 wrote'],
  [`${store} ${shuffle}, -1; ${readFirst}`, 719, 'race'],
  [`${store} bar.warp.sync -1; ${readFirst}`, 719, 'thread 32, line 7: race'],
  [`@%p0 ${store} red.shared.add.u32 [first], 1;`, 719, 'race'],
])('faults on %s', (body, result, message) => {
  expect(() => run(body)).toThrow(RegExp(`^${result} main, block \\(0, 0, 0\\)`));
  expect(() => run(body)).toThrow(message);
});

test('finds no race across a barrier, or between blocks', () => {
  const body = `${store} bar.sync 0; ld.shared.u32 %r3, [first+8]; bar.sync 0; ${store} red.global.add.u32 [%rd0], %r3;`;
  expect(run(body, { grid: 3, block: 64 })[0]).toBe(3 * 64 * 2);
});

test('fills registers, and shared and local memory in each block, with garbage', () => {
  const body = `${readFirst} ld.local.u32 %r4, [own]; st.global.v2.u32 [%rd0], {%r3, %r4};
    st.global.u32 [%rd0+8], %r5; st.local.u32 [own], 1; ${store}`;
  expect([...run(body, { grid: 2 })]).toEqual([GARBAGE, GARBAGE, GARBAGE, 0, 0]);
});

test('fills global memory with garbage, even where it has been used before', () => {
  const device = new Device();
  device.call('cuMemFree', device.upload(new Float32Array(3)));
  expect([...device.download(device.make('cuMemAlloc', 12), new Float32Array(3))]).toEqual([NaN, NaN, NaN]);
});

test('faults on freed memory, though it has been given out again', () => {
  const device = new Device();
  const stale = device.make('cuMemAlloc', 16);
  device.call('cuMemFree', stale);
  device.make('cuMemAlloc', 16);
  expect(() => device.call('cuMemFree', stale)).toThrow('not the start of a live allocation');
  device.launch(device.load(ptxOf('ld.global.u32 %r3, [%rd0];')), 'main', {}, stale);
  expect(() => device.call('cuStreamSynchronize', device.stream)).toThrow(/^700 [^]*use after free/);
});

test.each([
  [{ grid: 0 }, '', 'a grid of'],
  [{ grid: 2 ** 31 }, '', 'a grid of'],
  [{ grid: [1, 65_536] }, '', 'a grid of'],
  [{ block: 1025 }, '', 'a block of'],
  [{ block: [1, 1, 65] }, '', 'a block of'],
  [{ block: [64, 32] }, '', '2048 threads'],
  [{ block: 129 }, '.maxntid 128', 'the limit is 128'],
  [{ block: 64 }, '.reqntid 128', 'must be (128)'],
  [{ shared: 48 * 1024 }, '', '49408 bytes of shared memory'],
])('refuses a launch of %j %s', (shape, tuning, message) => {
  expect(() => run('', shape, { tuning })).toThrow(message);
});
