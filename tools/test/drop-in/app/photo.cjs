const { readFileSync } = require('node:fs');

/** The photo that the test left here as pixels. */
module.exports = (tf) => {
  const shape = JSON.parse(readFileSync('photo.json', 'utf8'));
  return tf.tensor(new Int32Array(readFileSync('photo.rgb')), shape, 'int32');
};
