// What the driver's results mean to a user.
import { CONSTANTS } from './constants';
import type { Result } from './driver';

type Name = keyof typeof CONSTANTS;

export const GET_A_DRIVER =
  'On a machine with an NVIDIA GPU, install the driver from https://www.nvidia.com/drivers; no toolkit is needed. ' +
  'Start a container with --gpus all.';
export const UPDATE_THE_DRIVER = 'Update it to release 450 or later, from https://www.nvidia.com/drivers.';
export const FIND_THE_GPU =
  'Check that nvidia-smi lists a GPU, that CUDA_VISIBLE_DEVICES does not hide it, and that a container was ' +
  'started with --gpus all.';
const REPORT =
  "If the kernel is not your own, this is a fault in Isotensor: please report it, with nvidia-smi's output.";
const FIND_THE_KERNEL = 'Set CUDA_LAUNCH_BLOCKING=1 to have the error name the op that caused it.';
const MISMATCH = 'The driver and its kernel module do not match, as happens after an update. Reboot.';

const ADVICE: Partial<Record<Name, string>> = {
  CUDA_ERROR_OUT_OF_MEMORY: 'Dispose of tensors, or stop other programs on this GPU; nvidia-smi lists them.',
  CUDA_ERROR_STUB_LIBRARY: `The libcuda that was found is the toolkit's stub: take its folder out of LD_LIBRARY_PATH. ${GET_A_DRIVER}`,
  CUDA_ERROR_DEVICE_UNAVAILABLE: 'Another process has this GPU to itself. Stop it, or choose another device.',
  CUDA_ERROR_NO_DEVICE: `The driver sees no GPU. ${FIND_THE_GPU}`,
  CUDA_ERROR_INVALID_DEVICE: FIND_THE_GPU,
  CUDA_ERROR_ECC_UNCORRECTABLE: "The GPU's memory is faulty. See nvidia-smi -q, and reboot.",
  CUDA_ERROR_INVALID_PTX: REPORT,
  CUDA_ERROR_JIT_COMPILER_NOT_FOUND:
    "The driver's compiler, libnvidia-ptxjitcompiler, is missing. Install the whole driver.",
  CUDA_ERROR_UNSUPPORTED_PTX_VERSION: `The driver is too old. ${UPDATE_THE_DRIVER}`,
  CUDA_ERROR_JIT_COMPILATION_DISABLED: 'Unset CUDA_DISABLE_PTX_JIT and CUDA_DISABLE_JIT.',
  CUDA_ERROR_OPERATING_SYSTEM: 'Check that this user may open /dev/nvidia*.',
  CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES: `The kernel needs more registers than the device has. ${REPORT}`,
  CUDA_ERROR_LAUNCH_TIMEOUT:
    'The system stops long kernels on a GPU that drives a display. Use smaller tensors, or another GPU.',
  CUDA_ERROR_CONTEXT_IS_DESTROYED: 'Other code in this process has reset the GPU.',
  CUDA_ERROR_SYSTEM_NOT_READY: 'Start the nvidia-fabricmanager service.',
  CUDA_ERROR_SYSTEM_DRIVER_MISMATCH: MISMATCH,
  CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE: `${MISMATCH} In a container, remove the cuda-compat package.`,
  CUDA_ERROR_UNKNOWN: 'Check that nvidia-smi works; after a suspend or an update of the driver, reboot.',
};

/** What a kernel does wrong. A later call reports it. */
const FAULTS: readonly Name[] = [
  'CUDA_ERROR_ILLEGAL_ADDRESS',
  'CUDA_ERROR_ASSERT',
  'CUDA_ERROR_HARDWARE_STACK_ERROR',
  'CUDA_ERROR_ILLEGAL_INSTRUCTION',
  'CUDA_ERROR_MISALIGNED_ADDRESS',
  'CUDA_ERROR_INVALID_ADDRESS_SPACE',
  'CUDA_ERROR_INVALID_PC',
  'CUDA_ERROR_LAUNCH_FAILED',
];

const FATAL: readonly Name[] = [
  ...FAULTS,
  'CUDA_ERROR_DEINITIALIZED',
  'CUDA_ERROR_ECC_UNCORRECTABLE',
  'CUDA_ERROR_LAUNCH_TIMEOUT',
  'CUDA_ERROR_CONTEXT_IS_DESTROYED',
  'CUDA_ERROR_UNKNOWN',
];

export function nameOf(prefix: 'CUDA_ERROR' | 'CUBLAS_STATUS', result: Result): Name | undefined {
  return (Object.keys(CONSTANTS) as Name[]).find(
    (name) => name.startsWith(prefix) && CONSTANTS[name] === result,
  );
}

/** Whether every later call in the context fails too. */
export function isFatal(result: Result): boolean {
  return FATAL.some((name) => CONSTANTS[name] === result);
}

/** What failed, and what to do about it. */
export function explain(call: string, result: Result): string {
  const name = nameOf('CUDA_ERROR', result);
  const advice =
    name && FAULTS.includes(name) ? `A kernel crashed. ${FIND_THE_KERNEL} ${REPORT}` : name && ADVICE[name];
  const otherwise = "Check that nvidia-smi works. If it does, please report this, with nvidia-smi's output.";
  return `${call} failed with ${name ?? `CUDA error ${result}`}. ${advice ?? otherwise}`;
}
