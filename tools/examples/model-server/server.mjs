// Serves one model over HTTP from a pool of worker threads. POST a tensor as a .npy file, and get the outputs as JSON.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { availableParallelism } from 'node:os';
import { Piscina } from 'piscina';

const refusal = (status, error) => ({ status, json: JSON.stringify({ error }) });

/** The body, or `undefined` if it is too long. What is too much is dropped as it comes. */
async function readBody(request, maxBytes) {
  const chunks = [];
  let bytes = 0;
  for await (const chunk of request) if ((bytes += chunk.length) <= maxBytes) chunks.push(chunk);
  return bytes <= maxBytes ? Buffer.concat(chunks) : undefined;
}

export async function serve({
  model,
  port = 0,
  threads = availableParallelism(),
  maxBytes = 2 ** 24,
  maxQueue = 64,
  timeoutMs = 60_000,
}) {
  const pool = new Piscina({
    filename: new URL('./worker.mjs', import.meta.url).href,
    workerData: { model },
    minThreads: threads,
    maxThreads: threads,
  });
  // A worker that dies is replaced. If it had a request, that fails below.
  pool.on('error', (error) => console.error(`A worker stopped: ${error.message}`));

  async function answer(request) {
    if (request.method !== 'POST') return refusal(405, 'POST a .npy file.');
    const body = await readBody(request, maxBytes);
    if (!body) return refusal(413, `A request may have ${maxBytes} bytes at most.`);
    if (pool.queueSize >= maxQueue) return refusal(503, 'Too many requests are waiting.');
    // Ops do not yield, so Piscina stops a run that takes too long by ending its worker.
    return pool.run(body, { signal: AbortSignal.timeout(timeoutMs) });
  }

  const server = createServer(async (request, response) => {
    const { status, json } = await answer(request).catch((error) => refusal(500, error.message));
    response.writeHead(status, { 'content-type': 'application/json' }).end(json);
  });
  try {
    // An empty request is answered once a worker has the model, so one that does not load is told of now.
    await pool.run(new Uint8Array(0));
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (error) {
    await pool.destroy();
    throw error;
  }

  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    pool,
    async close() {
      server.close().closeAllConnections();
      await pool.destroy();
    },
  };
}
