// What `@tensorflow/tfjs-node` adds. Importing it makes `file://` a scheme of `io`.
import { io } from '@isotensor/tfjs-core';
import { fileRouter } from './file-system';

io.registerLoadRouter(fileRouter);
io.registerSaveRouter(fileRouter);

export * as io from './io-namespace';
export * as node from './node-namespace';
