import '@isotensor/models';
import { compute } from './compute.mjs';

console.log(compute());
