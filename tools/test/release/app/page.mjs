/* global Worker */
import '@isotensor/models';
import { compute } from './compute.mjs';

const worker = new Worker(new URL('./worker.mjs', import.meta.url), { type: 'module' });
worker.onerror = ({ message }) => console.log(`The worker failed: ${message}`);
worker.onmessage = ({ data }) => console.log(`page: ${compute()} worker: ${data}`);
