import { Cast } from '@isotensor/core/internal';
import { defineKernel } from '../kernel';
import { elementwise } from '../portable';

/** Every portable kernel converts its result to the dtype of its output. */
export const convert = elementwise('convert', ([x]) => x);

defineKernel(Cast, ({ x }, { dtype }, output) => (x.dtype === dtype ? x : convert(output, [x])));
