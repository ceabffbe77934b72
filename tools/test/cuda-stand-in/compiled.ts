import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { requireNvidia } from '../../scripts/gpus/nvidia.mjs';
import { expressions } from './expressions';

const kernelOf = ({ takes, gives, source }, index) => `
extern "C" __global__ void expression${index}(const ${takes} *in, ${gives} *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  ${takes} a = in[3 * i], b = in[3 * i + 1], c = in[3 * i + 2];
  out[i] = ${source};
}`;

/** The PTX that NVIDIA's compiler makes of all the programs and expressions. */
export function compilePrograms() {
  const programs = ['memory.cu', 'cooperation.cu'].map((name) => path.join(__dirname, 'programs', name));
  const includes = ['<stdint.h>', ...programs.map((file) => `"${file}"`)].map((name) => `#include ${name}`);
  const folder = mkdtempSync(path.join(tmpdir(), 'isotensor-nvcc-'));
  try {
    writeFileSync(path.join(folder, 'all.cu'), [...includes, ...expressions.map(kernelOf)].join('\n'));
    execFileSync(requireNvidia('nvcc'), ['--ptx', '--gpu-architecture=sm_80', '-w', 'all.cu'], {
      cwd: folder,
    });
    return readFileSync(path.join(folder, 'all.ptx'), 'utf8');
  } finally {
    rmSync(folder, { recursive: true });
  }
}
