// Our bindings against NVIDIA's headers, as a C++ compiler reads them, and against its libraries' symbols.
import { execFileSync, spawnSync } from 'node:child_process';
import { BLAS_BINDINGS, DRIVER_BINDINGS } from '../../src/driver/bindings';
import { CONSTANTS } from '../../src/driver/constants';
import { blasPaths, driverPaths } from '../../src/driver/library-paths';
import { includes, nvidiaFiles } from './toolchain';

const files = nvidiaFiles('cuda.h', 'cublas_v2.h', 'libcuda.so', 'libcublas.so');

const PRELUDE = `
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <cuda.h>
#include <cublas_v2.h>
using namespace std;
#define TEXT(name) #name
#define EXPANDED(name) string_view(TEXT(name))

template <class Ours, class Theirs> constexpr bool fits =
  is_enum_v<Theirs> ? is_same_v<Ours, int> && sizeof(Theirs) == sizeof(int)
  : is_same_v<Ours, void *> ? is_pointer_v<Theirs>
  : is_same_v<Ours, const char *> ? is_same_v<Theirs, const char *> || is_same_v<Theirs, const void *>
  : is_same_v<Ours, Theirs> || (is_same_v<Ours, uintptr_t> && (is_pointer_v<Theirs> || is_same_v<Theirs, CUdeviceptr>));

template <class... Ours> struct Takes {
  template <class Result, class... Theirs> static constexpr bool like(Result (*)(Theirs...)) {
    if constexpr (sizeof...(Ours) == sizeof...(Theirs)) return fits<int, Result> && (fits<Ours, Theirs> && ...);
    else return false;
  }
};
`;

/** What the headers disagree with. */
function objections(bindings, constants) {
  const assertions = [
    ...Object.entries(bindings).flatMap(([name, { parameters, version = '' }]) => [
      `static_assert(EXPANDED(${name}) == "${name}${version}", "the symbol of ${name}");`,
      `static_assert(Takes<${parameters}>::like(${name}), "the types of ${name}");`,
    ]),
    ...Object.entries(constants).map(([name, value]) => `static_assert(${name} == ${value}, "${name}");`),
  ];
  const { stderr, error } = spawnSync(
    'c++',
    ['-std=c++17', '-fsyntax-only', ...includes(files), '-xc++', '-'],
    {
      input: PRELUDE + assertions.join('\n'),
      encoding: 'utf8',
      env: { ...process.env, LC_ALL: 'C' },
    },
  );
  if (error) throw error;
  return [...stderr.matchAll(/error: (?:static assertion failed: )?(.*)/g)].map(([, message]) => message);
}

(files ? describe : describe.skip)("NVIDIA's own files", () => {
  test('agree with every name, type and constant', () => {
    expect(objections({ ...DRIVER_BINDINGS, ...BLAS_BINDINGS }, CONSTANTS)).toEqual([]);
  });

  test('would not agree with a mistake', () => {
    const mistakes = {
      cuMemFree: { parameters: ['uintptr_t'] },
      cuMemAlloc: { parameters: ['void *', 'unsigned int'], version: '_v2' },
      cuInit: { parameters: [] },
    };
    expect(objections(mistakes, { CUBLAS_OP_T: 2 })).toEqual(
      ['the symbol of cuMemFree', 'the types of cuMemAlloc', 'the types of cuInit', 'CUBLAS_OP_T'].map(
        (text) => expect.stringContaining(text),
      ),
    );
  });

  test.each([
    ['libcuda.so', DRIVER_BINDINGS],
    ['libcublas.so', BLAS_BINDINGS],
  ])('%s exports every symbol', (library, bindings) => {
    const symbols = execFileSync('nm', ['-D', '--defined-only', files[library]], { encoding: 'utf8' }).split(
      /[\s@]+/,
    );
    const ours = Object.entries(bindings).map(([name, { version = '' }]) => name + version);
    expect(ours.filter((symbol) => !symbols.includes(symbol))).toEqual([]);
  });
});

describe('the search for libraries', () => {
  test('passes over a cuBLAS that is newer than the driver', () => {
    const paths = blasPaths('linux', { CUDA_HOME: '/cuda' }, 12);
    expect(paths.slice(0, 2)).toEqual(['libcublas.so.12', '/cuda/lib64/libcublas.so.12']);
    expect(paths).toContain('libcublas.so.11');
  });

  test('on Windows looks in the toolkit and on the PATH, but not in the current folder', () => {
    expect(driverPaths('win32')).toEqual(['nvcuda.dll']);
    const folders = blasPaths('win32', { CUDA_PATH: 'C:\\CUDA', PATH: '.;;D:\\tools' }, 11);
    expect(folders).toEqual(
      ['C:\\CUDA\\bin', 'C:\\CUDA\\bin\\x64', 'C:\\CUDA\\Library\\bin', 'D:\\tools'].map(
        (folder) => `${folder}\\cublas64_11.dll`,
      ),
    );
  });
});
