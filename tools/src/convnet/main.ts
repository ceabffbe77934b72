import '@isotensor/backend-cpu';
import { train } from './train';

const STEPS = 500;

const start = performance.now();
for (const { step, loss, accuracy, memory } of train(STEPS)) {
  console.log(
    `step ${String(step).padStart(3)}  loss ${loss.toFixed(4)}  ` +
      `test accuracy ${(100 * accuracy).toFixed(1).padStart(5)}%  ` +
      `${memory.numTensors} tensors, ${memory.numBytes} bytes`,
  );
}
console.log(`${STEPS} steps took ${((performance.now() - start) / 1000).toFixed(1)} s`);
