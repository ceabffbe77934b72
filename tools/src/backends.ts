// Registers all of our backends.
import '@isotensor/backend-cpu';
import '@isotensor/backend-cuda';
import '@isotensor/backend-webgl';
import '@isotensor/backend-webgpu';
