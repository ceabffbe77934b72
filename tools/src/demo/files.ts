import path from 'node:path';
import { installedFile } from '../installed';
import { root } from '../repository';

export const DEFAULT_PHOTO = path.join(root, 'tools/assets/coffee.png');

/** A file of the package that the detector comes from. */
export const detectorFile = (file = 'models/centernet.json'): string =>
  installedFile('@vladmandic/human', file);
