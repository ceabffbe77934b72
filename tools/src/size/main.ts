// Usage: npm run size. Tells what a page downloads for all of core with each backend.
import { sizeWith } from './measure';

for (const backend of ['cpu', 'webgpu', 'webgl']) {
  console.log(`core with ${backend}: ${(sizeWith(backend) / 1000).toFixed(1)} KB`);
}
