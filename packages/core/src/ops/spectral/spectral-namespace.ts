export { fft, fft2d, ifft, ifft2d, irfft, irfft2d, rfft, rfft2d } from './transforms';
