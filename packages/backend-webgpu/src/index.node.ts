import { connectToWorker } from './node/connect';
import { settings } from './options';

export * from './index';

settings.connect = connectToWorker;
