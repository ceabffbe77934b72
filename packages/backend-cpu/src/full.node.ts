export * from './index.node';
