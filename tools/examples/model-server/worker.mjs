// Each worker of the pool has its own engine, and its own copy of the model.
import { configureCpu } from '@isotensor/backend-cpu';
import * as tf from '@isotensor/core';
import { decodeNpy, loadModel } from '@isotensor/models';
import { workerData } from 'piscina';

// The pool fills the cores already.
configureCpu({ threads: 1 });
const model = await loadModel(workerData.model);

export default function predict(npy) {
  try {
    // Tensors cannot leave their thread. `tidy` frees them all, also when something throws.
    const outputs = tf.tidy(() => {
      const tensors = model.runSync({ [model.inputs[0].name]: decodeNpy(npy) });
      return Object.entries(tensors).map(([name, tensor]) => [name, tensor.arraySync()]);
    });
    return { status: 200, json: JSON.stringify(Object.fromEntries(outputs)) };
  } catch (error) {
    return { status: 400, json: JSON.stringify({ error: error.message }) };
  }
}
