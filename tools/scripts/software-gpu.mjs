import { runWithSoftwareGpus } from './gpus/environment.mjs';

const [command, ...args] = process.argv.slice(2);
if (!command || command === '--help' || command === '-h') {
  console.error(
    'Usage: tools/software-gpu COMMAND [ARGUMENT…]\n\n' +
      "Runs a command with WebGL on Mesa, WebGPU on SwiftShader, and CUDA on a stand-in for NVIDIA's driver.",
  );
  process.exit(command ? 0 : 2);
}
await runWithSoftwareGpus(command, args);
