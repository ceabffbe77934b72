import { renderHtml, runConformance } from '@isotensor/conformance';
import { getBackend } from '@isotensor/core';
import { serveJob } from './serve-job';

serveJob<'conformance'>(async (options, tell, signal) => {
  const report = await runConformance(getBackend(), {
    ...options,
    signal,
    onProgress: (result, done, total) => tell({ result, done, total }),
  });
  return { report, html: renderHtml([report]) };
});
