// Usage: npm run docs. Writes the API reference from the doc comments, and the README's picture from the demo.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import '@isotensor/backend-cpu';
import { readPhoto } from '@isotensor/cli/internal';
import jpeg from 'jpeg-js';
import { annotate } from '../demo/annotate';
import { detect } from '../demo/detector';
import { DEFAULT_PHOTO, detectorFile } from '../demo/files';
import { root } from '../repository';
import { FOLDER, referencePages } from './reference';

const PICTURE = 'docs/demo.jpg';
const QUALITY = 80;

const pages = referencePages();
rmSync(path.join(root, FOLDER), { recursive: true, force: true });
mkdirSync(path.join(root, FOLDER));
for (const [file, text] of Object.entries(pages)) writeFileSync(path.join(root, file), text);

const photo = readPhoto(DEFAULT_PHOTO);
const { detections } = await detect(detectorFile(), photo);
writeFileSync(path.join(root, PICTURE), jpeg.encode(annotate(photo, detections), QUALITY).data);
console.log(`Wrote ${FOLDER} and ${PICTURE}.`);
