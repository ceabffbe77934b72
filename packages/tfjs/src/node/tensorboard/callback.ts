import { join } from 'node:path';
import type { Tensor } from '@isotensor/tfjs-core';
import { CustomCallback, type LayersModel, type Logs } from '@tensorflow/tfjs-layers';
import { summaryFileWriter } from './summary-writer';

export interface TensorBoardCallbackArgs {
  /** With `'batch'`, the loss and the metrics are written after each batch, and not only after each epoch. */
  updateFreq?: 'batch' | 'epoch';
  /** The weights' histograms are written once in this many epochs, or never if it is 0, as by default. */
  histogramFreq?: number;
}

const NOT_METRICS = ['batch', 'size', 'num_steps'];

/** Writes the course of a training for TensorBoard. */
export class TensorBoardCallback extends CustomCallback {
  private model: LayersModel | undefined;
  private batchesSeen = 0;

  constructor(
    readonly logdir = './logs',
    args?: TensorBoardCallbackArgs,
  ) {
    const [updateFreq, histogramFreq] = [args?.updateFreq ?? 'epoch', args?.histogramFreq ?? 0];
    if (updateFreq !== 'epoch' && updateFreq !== 'batch') {
      throw new Error(`tensorBoard: updateFreq must be 'batch' or 'epoch', but is ${updateFreq}`);
    }
    if (!Number.isInteger(histogramFreq) || histogramFreq < 0) {
      throw new Error(`tensorBoard: histogramFreq must be a whole number from 0, but is ${histogramFreq}`);
    }
    const onBatchEnd = (_: number, logs?: Logs): void => this.writeMetrics('batch', logs, ++this.batchesSeen);
    const onEpochEnd = (epoch: number, logs?: Logs): void => {
      this.writeMetrics('epoch', logs, epoch + 1);
      if (histogramFreq > 0 && epoch % histogramFreq === 0) this.writeWeights(epoch);
    };
    super(updateFreq === 'batch' ? { onEpochEnd, onBatchEnd } : { onEpochEnd });
  }

  override setModel(model: LayersModel): void {
    this.model = model;
  }

  private writeMetrics(period: string, logs: Logs | undefined, step: number): void {
    for (const [key, value] of Object.entries(logs ?? {})) {
      if (NOT_METRICS.includes(key)) continue;
      const [run, metric] = key.startsWith('val_') ? ['val', key.slice('val_'.length)] : ['train', key];
      summaryFileWriter(join(this.logdir, run)).scalar(`${period}_${metric}`, value, step);
    }
  }

  private writeWeights(step: number): void {
    const writer = summaryFileWriter(join(this.logdir, 'train'));
    for (const weight of this.model?.weights ?? [])
      writer.histogram(weight.name, weight.read() as unknown as Tensor, step);
  }
}

/** A callback for `fit` and `fitDataset` that logs to the folders `train` and `val` below `logdir`. */
export function tensorBoard(logdir?: string, args?: TensorBoardCallbackArgs): TensorBoardCallback {
  return new TensorBoardCallback(logdir, args);
}
