import type * as Layers from '@tensorflow/tfjs-layers';

/** A classifier of ten classes that tfjs-layers trains with `fit`. */
export class Network {
  constructor(
    readonly batchShape: number[],
    /** All but the last. */
    readonly layers: (make: typeof Layers.layers, inputShape: number[]) => Layers.layers.Layer[],
  ) {}
}

export const networks: Record<string, Network> = {
  'convolutional network, 64×28×28': new Network([64, 28, 28, 1], (make, inputShape) => [
    make.conv2d({ inputShape, filters: 8, kernelSize: 5, activation: 'relu' }),
    make.maxPooling2d({ poolSize: 2 }),
    make.conv2d({ filters: 16, kernelSize: 5, activation: 'relu' }),
    make.maxPooling2d({ poolSize: 2 }),
    make.flatten(),
  ]),
  'LSTM of 64 units, 32×20×16': new Network([32, 20, 16], (make, inputShape) => [
    make.lstm({ inputShape, units: 64, recurrentInitializer: 'zeros' }),
  ]),
};
