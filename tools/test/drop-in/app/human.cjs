// Usage: human.cjs BUILD BACKEND
const path = require('node:path');
const { setWasmPaths } = require('@tensorflow/tfjs-backend-wasm');
const tf = require('@tensorflow/tfjs-node');

const [build, backend] = process.argv.slice(2);
const installed = (...parts) => path.join(__dirname, 'node_modules', ...parts);
const wasmPath = installed('@tensorflow/tfjs-backend-wasm/dist/');
const modelBasePath = `file://${installed('@vladmandic/human/models')}`;
const { Human } = require(installed('@vladmandic/human/dist', build));

(async () => {
  const { findings } = await import('./findings.mjs');
  setWasmPaths(wasmPath);
  await tf.setBackend(backend);
  const photo = require('./photo.cjs')(tf);
  const found = await findings(Human, { backend, wasmPath, modelBasePath }, photo.dataSync(), photo.shape);
  console.log(JSON.stringify(found));
})();
