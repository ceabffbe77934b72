// The part that runs in Chromium.
import '@isotensor/backend-cpu';
import '@isotensor/backend-webgl';
import '@isotensor/backend-webgpu';
import { runConformance } from '@isotensor/conformance';
import type { CaseResult, ConformanceOptions, Report } from '@isotensor/conformance';

export type Progress = [result: CaseResult, done: number, total: number];

export default function (
  { backend, tellsProgress, ...options }: ConformanceOptions & { backend: string; tellsProgress: boolean },
  send: (progress: Progress) => void,
): Promise<Report> {
  return runConformance(backend, {
    ...options,
    onProgress: (...progress) => tellsProgress && send(progress),
  });
}
