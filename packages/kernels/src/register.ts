import { inputGradientByPhases } from './ops/nn/phases';
import { convolveDirectly, filterGradient } from './ops/nn/portable-convolution';
import { reduceInPasses } from './ops/reduction/portable-reduce';
import { scanInBlocks } from './ops/reduction/portable-scan';
import { wideStockham } from './ops/spectral/wide-stockham';
import { registerCommonKernels } from './register-common';
import { withoutWorkgroups } from './without-workgroups';

/** Gives every built-in kernel to the backend of this name, which must be a `Device`. */
export function registerKernels(backendName: string): void {
  Object.assign(withoutWorkgroups, {
    conv2d: convolveDirectly,
    conv2dFilterGradient: filterGradient,
    reduce: reduceInPasses,
    scan: scanInBlocks,
    stockham: wideStockham,
    inputGradient: inputGradientByPhases,
  } satisfies typeof withoutWorkgroups);
  registerCommonKernels(backendName);
}
