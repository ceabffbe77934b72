// Where NVIDIA's libraries may be, the likeliest place first.
import { posix, win32 } from 'node:path';

type Environment = Record<string, string | undefined>;

/** The versions of cuBLAS that have our functions and TF32. */
const BLAS_VERSIONS = [13, 12, 11];

/** `libcuda.so` without a number is often the toolkit's stub, which can run nothing. */
export function driverPaths(platform: string): string[] {
  if (platform === 'win32') return ['nvcuda.dll'];
  return ['libcuda.so.1', '/usr/lib/wsl/lib/libcuda.so.1', '/run/opengl-driver/lib/libcuda.so.1'];
}

/** `cuda` is the driver's major version: a later cuBLAS would not start on it. */
export function blasPaths(platform: string, environment: Environment, cuda: number): string[] {
  const { CUDA_PATH, CUDA_HOME, CONDA_PREFIX, PATH = '' } = environment;
  const roots = [CUDA_PATH, CUDA_HOME, CONDA_PREFIX].filter((root): root is string => Boolean(root));
  return BLAS_VERSIONS.filter((version) => version <= cuda).flatMap((version) => {
    if (platform === 'win32') {
      const inRoots = roots.flatMap((root) =>
        ['bin', 'bin/x64', 'Library/bin'].map((bin) => win32.join(root, bin)),
      );
      const folders = [...inRoots, ...PATH.split(';').filter((folder) => win32.isAbsolute(folder))];
      return folders.map((folder) => win32.join(folder, `cublas64_${version}.dll`));
    }
    const name = `libcublas.so.${version}`;
    const inRoots = [...roots, '/usr/local/cuda', '/opt/cuda'].flatMap((root) =>
      ['lib64', 'lib'].map((lib) => posix.join(root, lib, name)),
    );
    return [name, ...inRoots];
  });
}
