// Opens NVIDIA's libraries. Nothing is loaded, koffi included, before the backend starts.
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { isMainThread } from 'node:worker_threads';
import type * as Koffi from 'koffi';
import { type Binding, BLAS_BINDINGS, DRIVER_BINDINGS } from './bindings';
import { CONSTANTS } from './constants';
import type { Blas, Driver, Libraries } from './driver';
import { GET_A_DRIVER, UPDATE_THE_DRIVER } from './errors';
import { blasPaths, driverPaths } from './library-paths';

type Library = ReturnType<typeof Koffi.load>;

/** koffi calls C on a stack of its own. The driver's compiler runs there, and expects that of a main thread. */
const STACK_BYTES = 8 * 2 ** 20;

const RTLD_LAZY = 1;

const load = (name: string): unknown => createRequire(__filename)(name);
const firstLine = (error: unknown): string => String((error as Error).message).split('\n')[0];

function loadKoffi(): typeof Koffi {
  let koffi: typeof Koffi;
  try {
    koffi = load('koffi') as typeof Koffi;
  } catch (cause) {
    const advice = 'Install again on this machine, without omitting optional dependencies.';
    throw new Error(`koffi, which calls the driver, did not load (${firstLine(cause)}). ${advice}`, {
      cause,
    });
  }
  try {
    if ((koffi.config().sync_stack_size ?? 0) < STACK_BYTES) koffi.config({ sync_stack_size: STACK_BYTES });
  } catch {
    // Its settings are fixed once anybody has used it.
  }
  return koffi;
}

/** koffi unloads what a worker thread loaded when that ends, and a driver has threads of its own that run on. */
function keepLoaded(koffi: typeof Koffi, path: string): void {
  if (process.platform === 'win32')
    koffi.load('kernel32.dll').func('LoadLibraryW', 'void *', ['str16'])(path);
  else koffi.load('libdl.so.2').func('dlopen', 'void *', ['str', 'int'])(path, RTLD_LAZY);
}

/** The first library that loads, or else why the first did not. */
function loadFirst(koffi: typeof Koffi, paths: readonly string[]): Library | string {
  let reason = '';
  for (const path of paths) {
    try {
      const library = koffi.load(path);
      if (!isMainThread) keepLoaded(koffi, path);
      return library;
    } catch (error) {
      reason ||= firstLine(error);
    }
  }
  return reason;
}

function bind(library: Library, bindings: Record<string, Binding>): object {
  return Object.fromEntries(
    Object.entries(bindings).map(([name, { parameters, version = '', isOptional }]) => {
      try {
        return [name, library.func(name + version, 'int', [...parameters])];
      } catch (error) {
        if (isOptional) return [name, () => CONSTANTS.CUDA_ERROR_NOT_FOUND];
        throw error;
      }
    }),
  );
}

/** Each is opened once, and stays open. */
class NvidiaLibraries implements Libraries {
  private driver: Driver | undefined;
  private blas: Blas | undefined;

  openDriver(): Driver {
    if (this.driver) return this.driver;
    if (process.platform === 'darwin') throw new Error("macOS has no CUDA. Use '@isotensor/backend-webgpu'.");
    const koffi = loadKoffi();
    const library = loadFirst(koffi, driverPaths(process.platform));
    if (typeof library === 'string')
      throw new Error(`No NVIDIA driver was found (${library}). ${GET_A_DRIVER}`);
    const view: Driver['view'] = (host, bytes) => koffi.view(BigInt(host), bytes);
    try {
      return (this.driver = { ...bind(library, DRIVER_BINDINGS), view } as Driver);
    } catch (cause) {
      throw new Error(`The NVIDIA driver is too old (${firstLine(cause)}). ${UPDATE_THE_DRIVER}`, { cause });
    }
  }

  openBlas(): Blas | undefined {
    if (this.blas) return this.blas;
    const version = new Int32Array(1);
    if (this.openDriver().cuDriverGetVersion(version) !== 0) return undefined;
    const library = loadFirst(
      loadKoffi(),
      blasPaths(process.platform, process.env, Math.floor(version[0] / 1000)),
    );
    if (typeof library === 'string') return undefined;
    return (this.blas = bind(library, BLAS_BINDINGS) as Blas);
  }
}

const nvidia = new NvidiaLibraries();

/** NVIDIA's libraries, unless a module is named that stands in for them. */
export function findLibraries(standIn: string | undefined): Libraries {
  if (!standIn) return nvidia;
  try {
    const libraries = load(resolve(standIn)) as Libraries;
    if (typeof libraries.openDriver !== 'function') throw new Error('it exports no openDriver');
    return libraries;
  } catch (cause) {
    const problem = `ISOTENSOR_CUDA_DRIVER names ${standIn}, which did not load (${firstLine(cause)}).`;
    throw new Error(`${problem} Unset it to use NVIDIA's driver.`, { cause });
  }
}
