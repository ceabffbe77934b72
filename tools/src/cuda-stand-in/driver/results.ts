/** Values of `CUresult`, under their names in `cuda.h` less `CUDA_ERROR_`. */
export const results = {
  INVALID_VALUE: 1,
  OUT_OF_MEMORY: 2,
  NOT_INITIALIZED: 3,
  NO_DEVICE: 100,
  INVALID_DEVICE: 101,
  INVALID_CONTEXT: 201,
  INVALID_PTX: 218,
  UNSUPPORTED_PTX_VERSION: 222,
  INVALID_HANDLE: 400,
  NOT_FOUND: 500,
  NOT_READY: 600,
  ILLEGAL_ADDRESS: 700,
  CONTEXT_IS_DESTROYED: 709,
  MISALIGNED_ADDRESS: 716,
  LAUNCH_FAILED: 719,
} as const;

/** Ends a call with a result other than success. It has a message if the caller made a mistake. */
export class Refusal extends Error {
  constructor(
    readonly result: number,
    message = '',
  ) {
    super(message);
  }
}

export function refuse(result: keyof typeof results, message?: string): never {
  throw new Refusal(results[result], message);
}
