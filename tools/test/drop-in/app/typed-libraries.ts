// Tensors and models pass between an app and the declarations of its libraries.
import * as tf from '@tensorflow/tfjs';
import * as nsfwjs from 'nsfwjs';
import Upscaler from 'upscaler';

export async function enlarge(image: tf.Tensor3D): Promise<[tf.Tensor3D, string]> {
  const [{ className }] = await (await nsfwjs.load()).classify(image);
  return [await new Upscaler().upscale(image, { output: 'tensor' }), className];
}
