// Usage: human.cjs BUILD BACKEND
const path = require('node:path');
const { setWasmPaths } = require('@tensorflow/tfjs-backend-wasm');
const tf = require('@tensorflow/tfjs-node');

const [build, backend] = process.argv.slice(2);
const installed = (...parts) => path.join(__dirname, 'node_modules', ...parts);
const wasmPath = installed('@tensorflow/tfjs-backend-wasm/dist/');
const { Human } = require(installed('@vladmandic/human/dist', build));

(async () => {
  setWasmPaths(wasmPath);
  await tf.setBackend(backend);
  const human = new Human({
    backend,
    wasmPath,
    modelBasePath: `file://${installed('@vladmandic/human/models')}`,
    cacheSensitivity: 0,
    object: { enabled: true },
  });
  const photo = require('./photo.cjs')(human.tf);
  const { face, body, hand, object, error } = await human.detect(photo);
  const results = {
    error,
    backend: human.tf.getBackend() === backend,
    faces: face.map(({ boxRaw, meshRaw, age, gender, emotion }) => ({
      boxRaw,
      meshRaw,
      century: age / 100,
      gender,
      emotion,
    })),
    bodies: body.map(({ keypoints }) => keypoints.map(({ part, positionRaw }) => ({ part, positionRaw }))),
    hands: hand.map(({ boxRaw, score }) => ({ boxRaw, score })),
    objects: object.map(({ label, score, boxRaw }) => ({ label, score, boxRaw })),
  };
  console.log(JSON.stringify(results));
})();
