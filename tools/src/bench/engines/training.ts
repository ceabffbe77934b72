import { Random } from '../workloads/random';
import type { Training } from '../workloads/training';
import type { Compile, Tf } from './eager';
import type { Job } from './engine';

const LEARNING_RATE = 0.01;

/** Trains on one batch over and over. The result is the loss of the third step from the first weights. */
export function trainingJob(tf: Tf, training: Training, compile?: Compile): Job {
  const data = training.data(new Random());
  const [batch, first] = [data.batch, data.weights].map((list) =>
    list.map(({ data, shape }) => tf.tensor(data, shape)),
  );
  const weights = first.map((tensor) => tf.variable(tensor));
  const optimizer = tf.train.sgd(LEARNING_RATE);
  const eager = (tensors: typeof batch): ReturnType<Training['loss']> =>
    optimizer.minimize(() => training.loss(tf, tensors, weights), true, weights) as ReturnType<
      Training['loss']
    >;
  const compiled = compile?.(eager);
  const step = compiled ?? eager;
  const repeat = (count: number): void => {
    for (let i = 0; i < count; i++) step(batch).dispose();
  };
  return {
    async result() {
      weights.forEach((variable, i) => variable.assign(first[i]));
      repeat(2);
      const loss = step(batch);
      const values = Float32Array.from(await loss.data());
      loss.dispose();
      return { shape: [], data: values };
    },
    repeat,
    dispose() {
      compiled?.dispose();
      optimizer.dispose();
      tf.dispose([...batch, ...first, ...weights]);
    },
  };
}
