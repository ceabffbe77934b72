// The part that runs in Chromium.
import '@isotensor/backend-cpu';
import '@isotensor/backend-webgl';
import '@isotensor/backend-webgpu';
import { runConformance } from '@isotensor/conformance';
import type { CaseResult, ConformanceOptions, Report } from '@isotensor/conformance';

export type Progress = [result: CaseResult, done: number, total: number];

export default function (
  { backend, ...options }: ConformanceOptions & { backend: string },
  send: (progress: Progress) => void,
): Promise<Report> {
  return runConformance(backend, { ...options, onProgress: (...progress) => send(progress) });
}
