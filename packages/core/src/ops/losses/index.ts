export * as losses from './namespace';
export { Reduction } from './weighting';
