// Finds NVIDIA's own tools and headers, against which the CUDA backend and its stand-in are checked.
import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { installFromConda } from '../conda.mjs';
import { root } from '../workspace.mjs';
import { findProgram } from './system.mjs';

/** What to take from conda-forge. The headers' dependencies would bring half a gigabyte of libraries. */
const KITS = {
  compiler: ['cuda-nvcc-tools=13.0', 'cuda-nvcc-dev_linux-64', 'cuda-cudart-dev_linux-64', 'cuda-nvvm-impl'],
  headers: [
    ...[
      '--no-deps',
      'cuda-cudart-dev_linux-64=13.0',
      'cuda-crt-dev_linux-64=13.0',
      'cuda-cccl_linux-64=13.0',
    ],
    ...['cuda-driver-dev_linux-64=13.0', 'libcublas-dev=13.1'],
  ],
};

const PROGRAM = { kit: 'compiler', folders: ['bin'] };
const HEADER = { kit: 'headers', folders: ['include', 'targets/x86_64-linux/include'] };
const STUB = { kit: 'headers', folders: ['lib64/stubs', 'targets/x86_64-linux/lib/stubs'] };
const FILES = {
  nvcc: PROGRAM,
  ptxas: PROGRAM,
  'cuda.h': HEADER,
  'cublas_v2.h': HEADER,
  'libcuda.so': STUB,
  'libcublas.so': STUB,
};

function toolkits() {
  const program = findProgram('nvcc', 'ptxas');
  const { CUDA_HOME, CUDA_PATH } = process.env;
  return [CUDA_HOME, CUDA_PATH, program && path.join(realpathSync(program), '..', '..'), '/usr/local/cuda'];
}

/**
 * The path of one of `FILES`: in CUDA_HOME, beside the compiler on PATH, or else installed from conda-forge.
 * Undefined where none of these works. The libraries are stubs, which have the real symbols and no code.
 */
export function findNvidia(file) {
  const { kit, folders } = FILES[file];
  const own = path.join(root, 'tools', 'dist', 'nvidia', kit);
  const search = (prefixes) =>
    prefixes
      .filter(Boolean)
      .flatMap((prefix) => folders.map((folder) => path.join(prefix, folder, file)))
      .find(existsSync);
  const found = search([...toolkits(), own]);
  if (found) return found;
  const isOffered = process.platform === 'linux' && process.arch === 'x64';
  if (isOffered) installFromConda(`NVIDIA's ${kit}`, own, KITS[kit]);
  return search([own]);
}

/** Like `findNvidia`, but throws with what to do. */
export function requireNvidia(file) {
  const found = findNvidia(file);
  if (found) return found;
  throw new Error(`NVIDIA's ${file} was not found. Set CUDA_HOME to a CUDA toolkit, or install micromamba.`);
}

/** Whether to run a test that needs these files. With REQUIRE_GPU it runs, and fails for want of them. */
export function canUseNvidia(...files) {
  const missing = process.env.REQUIRE_GPU ? [] : files.filter((file) => !findNvidia(file));
  if (missing.length > 0)
    console.warn(
      `The tests that need ${missing.join(', ')} are skipped. Set CUDA_HOME, or install micromamba.`,
    );
  return missing.length === 0;
}
