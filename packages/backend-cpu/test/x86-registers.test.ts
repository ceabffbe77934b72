// A sum that goes through the stack halves the speed of a product, and no result shows it.
import * as tf from '@isotensor/core';
import { configureCpu } from '@isotensor/backend-cpu';
import { compile } from '@isotensor/graph';
import { settings } from '../src/settings';
import { compileRoutine, vectorRegisters } from '../src/x86/compile';
import { Label, RSP } from '../src/x86/machine';

const TIERS = { avx2: 8, avx512: 16 };
const products = [];

settings.nativeTargets = () =>
  Object.entries(TIERS).map(([tier, lanes]) => ({
    ...{ tier, lanes, registers: vectorRegisters(lanes), fusedMulAdd: true, prefetches: true, linker: '' },
    compile(source) {
      if (/^(gemm|stencil)/.test(source.name)) products.push([source.name, compileRoutine(source, lanes, 0)]);
      return { entry() {}, bytes: new Uint8Array() };
    },
  }));

/** The first loop to end that multiplies and adds. */
function depthLoop({ instructions }) {
  return instructions
    .map(({ name, operands: [to] }, end) => {
      const start =
        to instanceof Label && name !== 'label'
          ? instructions.findIndex(({ operands }) => operands[0] === to)
          : end;
      return instructions[start].name === 'label' ? instructions.slice(start, end) : [];
    })
    .find((body) => body.some(({ name }) => name.startsWith('vfmadd')));
}

const isVectorSpill = ({ name, operands }) => name === 'vmovups.store' && operands[0].base === RSP;

const endings = {
  'relu6, whose code is also that of no activation': (x) => x.relu6(),
  sigmoid: (x) => x.sigmoid(),
  swish: (x) => x.mul(x.sigmoid()),
  'gelu written out': (x) => x.mul(x.div(Math.SQRT2).erf().add(1)).mul(0.5),
};

describe.each(Object.keys(TIERS))('on %s, the sums of a product stay in registers', (tier) => {
  test.each(Object.keys(endings))('when it ends in %s', (ending) => {
    configureCpu({ tier, threads: 1 });
    products.length = 0;
    const layer = compile((a, b, bias) => endings[ending](a.matMul(b).add(bias)));
    for (const m of [1, 2, 3, 4, 48]) {
      for (const n of [16, 24, 48, 256]) {
        tf.tidy(() => void layer(tf.zeros([m, 32]), tf.zeros([32, n]), tf.zeros([n])));
      }
    }
    layer.dispose();
    expect(products.length).toBeGreaterThan(8);
    const spilling = products.filter(([, program]) => depthLoop(program).some(isVectorSpill));
    expect(spilling.map(([name]) => name)).toEqual([]);
  });

  test('when it is a depthwise convolution', () => {
    configureCpu({ tier, threads: 1 });
    products.length = 0;
    for (const taps of [3, 5, 7]) {
      for (const channels of [16, 24, 48, 64]) {
        const [x, filter] = [tf.zeros([1, 16, 16, channels]), tf.zeros([taps, taps, channels, 1])];
        tf.fused.depthwiseConv2d({ x, filter, strides: 1, pad: 'same', activation: 'relu6' });
      }
    }
    expect(products.length).toBeGreaterThan(5);
    const spilling = products.filter(([, program]) => depthLoop(program).some(isVectorSpill));
    expect(spilling.map(([name]) => name)).toEqual([]);
  });
});
