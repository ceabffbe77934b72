// Two engines that compute nothing of use. One makes as many multiply-adds as a workload needs, in registers, and the
// other reads and writes as many bytes, in order. Raced beside the real ones, they show the machine's peaks just then.
import { addressOf, loadVector, store, target, template, vectorLocal } from '@isotensor/backend-cpu/internal';
import * as tf from '@isotensor/core';
import { float, int, loop } from '@isotensor/kernels';
import type { Demand } from '../workloads/demand';
import type { Job } from './engine';

/** Enough independent sums to hide the latency of two FMA units, and few enough for 16 registers. */
const CHAINS = 12;
const STEPS_PER_ITEM = 256;
const READS_PER_STEP = 4;
const BYTES_PER_ITEM = 32 * 1024;

const spin = template<object, { sink: number }>(
  'peak of FMA',
  (_, { sink }, { begin, end, thread }, { lanes }) => {
    const address = sink.add(thread.mul(4 * lanes * CHAINS));
    const zeros = loadVector('float32', address);
    const sums = Array.from({ length: CHAINS }, (_, i) => vectorLocal(zeros.mul(float(i))));
    loop(end.sub(begin).mul(STEPS_PER_ITEM), () =>
      sums.forEach((sum) => sum.update((s) => zeros.mulAdd(zeros, s))),
    );
    sums.forEach((sum, i) => store(address, sum.get(), 4 * lanes * i));
  },
);

const stream = template<object, Record<'source' | 'readBytes' | 'sink' | 'writeBytes', number>>(
  'peak of memory',
  (_, { source, readBytes, sink, writeBytes }, { begin, end }, { lanes }) => {
    loop({ from: begin, to: end }, (item) => {
      const [from, to] = [source.add(item.mul(readBytes)), sink.add(item.mul(writeBytes))];
      const sums = Array.from({ length: READS_PER_STEP }, () => vectorLocal(int(0)));
      loop({ to: readBytes, step: 4 * lanes * READS_PER_STEP }, (offset) =>
        sums.forEach((sum, i) =>
          sum.update((s) => s.or(loadVector('int32', from.add(offset), 4 * lanes * i))),
        ),
      );
      const all = sums.map((sum) => sum.get()).reduce((a, b) => a.or(b));
      loop({ to: writeBytes, step: 4 * lanes }, (offset) => store(to.add(offset), all));
    });
  },
);

function jobOf(tensors: tf.Tensor[], run: (addresses: number[]) => void): Job<undefined> {
  const addresses = tensors.map(addressOf);
  return {
    result: async () => undefined,
    repeat(count) {
      for (let i = 0; i < count; i++) run(addresses);
    },
    dispose: () => tf.dispose(tensors),
  };
}

export function multiplyAddJob({ multiplyAdds }: Demand, threads: number): Job<undefined> {
  const { lanes } = target();
  const items = Math.ceil(multiplyAdds / (lanes * CHAINS * STEPS_PER_ITEM));
  return jobOf([tf.zeros([threads, CHAINS, lanes])], ([sink]) =>
    spin({}, { sink }, items, CHAINS * STEPS_PER_ITEM),
  );
}

export function memoryJob({ bytesRead, bytesWritten }: Demand): Job<undefined> {
  const vectorBytes = 4 * target().lanes;
  const items = Math.ceil((bytesRead + bytesWritten) / BYTES_PER_ITEM);
  const perItem = (bytes: number, unit: number): number =>
    Math.max(Math.round(bytes / items / unit), 1) * unit;
  const [readBytes, writeBytes] = [
    perItem(bytesRead, READS_PER_STEP * vectorBytes),
    perItem(bytesWritten, vectorBytes),
  ];
  return jobOf(
    [readBytes, writeBytes].map((bytes) => tf.zeros([items, bytes / 4])),
    ([source, sink]) =>
      stream({}, { source, readBytes, sink, writeBytes }, items, (readBytes + writeBytes) / 8),
  );
}
