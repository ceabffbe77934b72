export { PlanarFFT } from './fourier';
