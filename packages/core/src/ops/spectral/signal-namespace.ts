export { frame, stft } from './frames';
export { hammingWindow, hannWindow } from './windows';
