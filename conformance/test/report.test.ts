import '@isotensor/backend-cpu';
import { renderHtml, runConformance } from '@isotensor/conformance';
import { joinShards } from '../src/report/shards';

function stoppedAfter(count, options) {
  const stop = new AbortController();
  const onProgress = (_, done) => done === count && stop.abort();
  return runConformance('cpu', {
    only: ['neg/', 'abs/'],
    runs: 1,
    signal: stop.signal,
    onProgress,
    ...options,
  });
}

test('a run that is stopped reports the cases so far, and does not pass', async () => {
  const whole = await stoppedAfter(Infinity);
  const stopped = await stoppedAfter(3);
  expect(whole.ok).toBe(true);
  expect(whole).not.toHaveProperty('notRun');
  expect(stopped).toMatchObject({
    ok: false,
    notRun: whole.cases.length - 3,
    counts: { passed: 3, wrong: 0 },
  });
  expect(renderHtml([stopped])).toContain(`${stopped.notRun} not run`);

  const shards = [await stoppedAfter(Infinity, { shard: [1, 2] }), await stoppedAfter(1, { shard: [2, 2] })];
  expect(joinShards(shards)).toMatchObject([{ ok: false, notRun: shards[1].notRun }]);
});

test('every text of a report stays text in its page, also from a file that was tampered with', () => {
  const reportOf = (text) => ({
    ...Object.fromEntries(['backend', 'device', 'seed', 'runs', 'notRun'].map((key) => [key, text])),
    shard: [text, text],
    allowances: [text],
    counts: { passed: text, wrong: text, missing: text, expected: text },
    cases: [text, 'wrong'].map((status) => ({ address: text, op: text, status, message: text, input: text })),
  });
  const tagsOf = (text) => renderHtml([reportOf(text)]).match(/<[^>]*>/g);
  expect(tagsOf(`"'></pre></table><img src=x onerror=alert(1)><!--`)).toEqual(tagsOf('plain'));
  expect(renderHtml([reportOf('&lt;')])).not.toContain('&lt;');
});
