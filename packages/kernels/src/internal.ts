// `@isotensor/kernels/internal`: what our CPU backend shares with the kernels. It is for that of the same version
// alone, and may change in any release.
export { coordinatesOf, upTo } from './language/coordinates';
export { Variants } from './portable/variants';
export type { Variant } from './portable/variants';
