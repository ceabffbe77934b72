import * as core from '@isotensor/core';
import * as suppression from './suppression';

const { suppress: _kernel, ...suppressionOps } = suppression;

export const image: Omit<typeof core.image, keyof typeof suppressionOps> & typeof suppressionOps = {
  ...core.image,
  ...suppressionOps,
};
