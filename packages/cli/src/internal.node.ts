// `@isotensor/cli/internal` is no part of the API. It serves only this repository's demo.
export { explaining } from './errors';
export { readPhoto } from './photo/decode';
export type { Picture } from './photo/picture';
