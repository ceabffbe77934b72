// In a browser both GPU backends are there. WebGL comes first, as in TensorFlow.js: it starts without an
// `await`, and libraries that find themselves on 'webgpu' reach for TensorFlow.js's own shaders.
import { configureWebGl } from '@isotensor/backend-webgl';
import '@isotensor/backend-webgpu';
import { once } from '../once';
import { setPriority } from './priority';
import { settings } from './settings';

const BETWEEN_CPU_AND_WEBGL = 1.5;

settings.configureWebGl = configureWebGl;
once('gpus', () => setPriority('webgpu', BETWEEN_CPU_AND_WEBGL));
