import { parseArgs } from 'node:util';

const BACKENDS = ['cpu', 'cuda', 'webgpu', 'pytorch'];

export const HELP = `Usage: ./run [options]

Runs the conformance suite and the benchmarks on this machine, and writes one report.

  --quick            only the benchmarks that have goals, and fewer inputs a case; ends within 9 minutes
  --out FILE         where to write the report (report.md)
  --backends LIST    some of ${BACKENDS.join(',')} (all)
  --only PREFIX      only the conformance cases whose address starts so; may be repeated
  --workload TEXT    only the benchmarks whose name holds this; may be repeated
  --python PATH      the Python that has PyTorch (python3)
  --stand-in         play the CUDA driver on the CPU, to try the archive where there is no GPU

ISOTENSOR_CUDA_DEVICE=N chooses the GPU. The exit status is 1 if CUDA did not start, or if anything was wrong.`;

export interface Options {
  help: boolean;
  quick: boolean;
  out: string;
  backends: string[];
  only: string[];
  workloads: string[];
  python?: string;
  standIn: boolean;
}

export function parseOptions(args: string[]): Options {
  const { values } = parseArgs({
    args,
    options: {
      help: { type: 'boolean', short: 'h', default: false },
      quick: { type: 'boolean', default: false },
      out: { type: 'string', default: 'report.md' },
      backends: { type: 'string', default: BACKENDS.join() },
      only: { type: 'string', multiple: true, default: [''] },
      workload: { type: 'string', multiple: true, default: [''] },
      python: { type: 'string' },
      'stand-in': { type: 'boolean', default: false },
    },
  });
  const backends = values.backends.split(',');
  const unknown = backends.find((name) => !BACKENDS.includes(name));
  if (unknown !== undefined)
    throw new Error(`--backends takes ${BACKENDS.join(', ')}, but not '${unknown}'.`);
  return { ...values, backends, workloads: values.workload, standIn: values['stand-in'] };
}
