export * from '@isotensor/tfjs-core';
