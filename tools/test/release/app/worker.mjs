/* global postMessage */
import { compute } from './compute.mjs';

postMessage(compute());
