export * as signal from './signal-namespace';
export * as spectral from './spectral-namespace';
export { fft, fft2d, ifft, ifft2d, irfft, irfft2d, rfft, rfft2d } from './transforms';
export { cosineWindow, enclosingPowerOfTwo } from './windows';
