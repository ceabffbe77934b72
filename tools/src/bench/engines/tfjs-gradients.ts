import { buildSync } from 'esbuild';

/** TensorFlow.js's core has its gradients only in modules that need a bundler. They reach it through globals. */
export function registerTfjsGradients(): void {
  const entryPoints = ['@tensorflow/tfjs-core/dist/register_all_gradients'];
  const [{ text }] = buildSync({ entryPoints, bundle: true, write: false, logLevel: 'error' }).outputFiles;
  new Function(text)();
}
