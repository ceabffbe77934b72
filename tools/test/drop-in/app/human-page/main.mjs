import { Human } from '../node_modules/@vladmandic/human/dist/human.esm-nobundle.js';
import { findings } from '../findings.mjs';

globalThis.results = (async () => {
  const shape = await (await fetch('/photo.json')).json();
  const pixels = new Uint8Array(await (await fetch('/photo.rgb')).arrayBuffer());
  const config = { backend: 'wasm', modelBasePath: '/node_modules/@vladmandic/human/models/' };
  return findings(Human, config, pixels, shape);
})();
