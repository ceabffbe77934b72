import path from 'node:path';
import type { Report, RunOptions } from '@isotensor/conformance';
import { runInChromium } from '../browser/chromium';
import type { PageOptions } from '../browser/chromium';
import type { LaunchOptions } from '../browser/launch';
import { root } from '../repository';
import type { Progress } from './page';

export function runConformanceInChromium(
  backend: string,
  { onProgress, ...options }: RunOptions,
  place: LaunchOptions & PageOptions,
): Promise<Report> {
  return runInChromium(path.join(root, 'tools/src/conformance/page.ts'), {
    ...place,
    argument: { backend, tellsProgress: onProgress !== undefined, ...options },
    onMessage: (progress: Progress) => onProgress?.(...progress),
  });
}
