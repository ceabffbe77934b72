// In a page: runs shared models on a backend, and gives the names of those that matched.
import '@isotensor/backend-cpu';
import '@isotensor/backend-webgl';
import '@isotensor/backend-webgpu';
import { checkReference } from '../../../packages/models/test/reference-cases';

const read = async (url) => (await fetch(url)).arrayBuffer();

export default async function ({ backend, names }) {
  const matched = [];
  for (const name of names) {
    await checkReference(backend, name, { cases: '/cases', packages: '/packages', read }, 3);
    matched.push(name);
  }
  return matched;
}
