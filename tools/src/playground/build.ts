import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';
import { DEFAULT_PHOTO, detectorFile } from '../demo/files';
import { installedFile } from '../installed';
import { root } from '../repository';

const source = (file: string): string => path.join(root, 'tools/src/playground', file);

/** A host of the site passes on other people's work, so their notices go with it. */
function credits(): string {
  const notices = {
    'The photo': path.join(root, 'tools/assets/CREDIT.txt'),
    'The model: mobilenetv3_centernet by 610265158, as converted for @vladmandic/human':
      detectorFile('LICENSE'),
    'fast-check': installedFile('fast-check', 'LICENSE'),
    'pure-rand': installedFile('pure-rand', 'LICENSE'),
    'Isotensor, and @bufbuild/protobuf by Buf Technologies, Inc.': path.join(root, 'LICENSE'),
  };
  return Object.entries(notices)
    .map(([title, file]) => `${title}\n${'='.repeat(title.length)}\n\n${readFileSync(file, 'utf8')}`)
    .join('\n\n');
}

/** Writes the whole site, from the built packages. Its addresses are relative, so it may be served at any path. */
export async function buildSite(folder: string): Promise<void> {
  mkdirSync(folder, { recursive: true });
  await build({
    entryPoints: {
      page: source('page/main.ts'),
      style: source('page/style.css'),
      detect: source('worker/detect.ts'),
      conformance: source('worker/conformance.ts'),
    },
    outdir: folder,
    bundle: true,
    minify: true,
    format: 'esm',
    target: 'es2022',
    tsconfig: path.join(root, 'tsconfig.base.json'),
    logLevel: 'silent',
  });
  const copies = [
    source('page/index.html'),
    DEFAULT_PHOTO,
    detectorFile(),
    detectorFile('models/centernet.bin'),
  ];
  for (const file of copies) copyFileSync(file, path.join(folder, path.basename(file)));
  writeFileSync(path.join(folder, 'credits.txt'), credits());
}
