import * as core from '@isotensor/core';
import type { Tensor } from '@isotensor/core';
import { ENV } from '../runtime/environment';
import { warn } from '../runtime/log';
import { sharedState } from '../shared-state';
import type { NamedAttrMap } from './kernel-registry';
import { takesList } from './lists';

export type NamedGradientMap = Record<string, () => Tensor>;
export type GradFunc = (dy: Tensor | Tensor[], saved: Tensor[], attrs: NamedAttrMap) => NamedGradientMap;

export interface GradConfig {
  kernelName: string;
  // A method, so that a function of one `dy` fits too.
  gradFunc(dy: Tensor | Tensor[], saved: Tensor[], attrs: NamedAttrMap): NamedGradientMap;
  /** The inputs that open `saved`. */
  inputsToSave?: string[];
  /** Saves all the inputs of a kernel that takes an array. */
  saveAllInputs?: boolean;
  /** For each output, whether it follows them. */
  outputsToSave?: boolean[];
}

/** The app's own entries, by those that stand for them in core. */
const originals = sharedState('gradients', () => new WeakMap<object, GradConfig>());

/** Core wants one function for a list, where the app gives one for each place in it. */
function forList(config: GradConfig): core.GradConfig {
  const entry: core.GradConfig = {
    ...config,
    gradFunc(dy, saved, attrs) {
      const gradients = config.gradFunc(dy, saved, attrs as NamedAttrMap);
      return 'xs' in gradients ? gradients : { xs: () => Object.values(gradients).map((get) => get()) };
    },
  };
  originals.set(entry, config);
  return entry;
}

/** Says how to differentiate a kernel, in place of whatever said so before. */
export function registerGradient(config: GradConfig): void {
  const { kernelName } = config;
  if (core.getGradient(kernelName) && typeof config.gradFunc === 'function') {
    if (ENV.getBool('DEBUG')) warn(`Overriding the gradient for '${kernelName}'`);
    core.unregisterGradient(kernelName);
  }
  const needsAdapting = takesList(kernelName) && (config.outputsToSave as unknown) !== true;
  core.registerGradient(needsAdapting ? forList(config) : (config as core.GradConfig));
}

/** The gradient of a kernel, or `undefined`. */
export function getGradient(kernelName: string): GradConfig {
  const entry = core.getGradient(kernelName);
  return ((entry && originals.get(entry)) ?? entry) as GradConfig;
}
