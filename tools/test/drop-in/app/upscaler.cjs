const tf = require('@tensorflow/tfjs-node');
const Upscaler = require('upscaler/node');

(async () => {
  const patch = require('./photo.cjs')(tf).slice([100, 100], [24, 32]);
  const upscaled = await new Upscaler().upscale(patch, { output: 'tensor', patchSize: 16, padding: 2 });
  console.log(JSON.stringify({ shape: upscaled.shape, pixels: [...upscaled.div(255).dataSync()] }));
})();
