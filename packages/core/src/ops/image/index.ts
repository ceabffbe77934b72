export * as image from './namespace';
