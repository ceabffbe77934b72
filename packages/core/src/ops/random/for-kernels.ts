export { Multinomial } from './choices';
export { RandomGamma, RandomNormal, RandomUniform, TruncatedNormal } from './distributions';
