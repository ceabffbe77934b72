import { existsSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { GPU_BACKENDS } from '../software-gpus';
import { COMPILED, engines, OURS } from './engines/table';
import { trainings, workloads } from './workloads/catalogue';
import { trainedModels } from './workloads/trained';

const BACKENDS = ['cpu', ...GPU_BACKENDS];
/** Those that have a peer to race. */
const RACED = ['cpu', 'webgpu', 'webgl'];
const PEERS = Object.keys(engines).filter((name) => ![OURS, COMPILED, ...BACKENDS].includes(name));
const WORKLOADS = Object.keys({ ...workloads, ...trainings, ...trainedModels });
const DEFAULT_ROUNDS = 7;

export const HELP = `Usage: npm run bench -- [OPTION…]

Times Isotensor and its peers on the same work, in turns, and prints a Markdown table for each backend:
the CPU in Node, and WebGPU and WebGL in Chromium against TensorFlow.js's backends of those names.
The exit code is 1 if a result differs between engines, or a workload fails.

  --backends A,B      which of ${RACED.join(', ')} to race (default all, or cpu with --threads, --peers or --scaling)
  --threads N         threads for every engine (default 1)
  --only TEXT[,TEXT]  only the workloads whose name holds one of the texts
  --peers A,B|none    which of ${PEERS.join(', ')} to compare the CPU with (default all).
                      none also leaves TensorFlow.js out in Chromium
  --rounds N          timed rounds per workload (default ${DEFAULT_ROUNDS}, and fewer on a software GPU)
  --scaling           also give our speed on two threads over that on one
  --chart FILE        also draw the CPU's ratios, as SVG
  --tenfold           instead, tell how our time and memory grow at ten times the size
  --startup           instead, time fresh processes up to a model's first result
  --json FILE         also write the report, with every round's time, to FILE
  --memory            instead, check that many runs of a small model leave our memory flat, on
                      ${BACKENDS.join(', ')} in Node, and give the peak memory of compiled models
  --help              print this

Workloads:
${WORKLOADS.map((name) => `  ${name}`).join('\n')}`;

export interface Options {
  backends: string[];
  threads: number;
  workloads: string[];
  peers: string[];
  rounds: number;
  roundsAreGiven: boolean;
  scaling: boolean;
  json?: string;
  chart?: string;
  tenfold: boolean;
  startup: boolean;
  memory: boolean;
  help: boolean;
}

function parseCount(flag: string, text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new Error(`--${flag} takes a whole number from 1, not '${text}'.`);
  return Number(text);
}

function selectWorkloads(list: string): string[] {
  const selected = list.split(',').flatMap((text) => {
    const matches = WORKLOADS.filter(
      (name) => text && name.toLowerCase().includes(text.trim().toLowerCase()),
    );
    if (matches.length === 0)
      throw new Error(`--only: no workload's name holds '${text}'. --help lists them.`);
    return matches;
  });
  return WORKLOADS.filter((name) => selected.includes(name));
}

function selectPeers(list: string): string[] {
  const names = list === 'none' ? [] : list.split(',');
  const unknown = names.find((name) => !PEERS.includes(name));
  if (unknown !== undefined) throw new Error(`--peers takes ${PEERS.join(', ')} or none, not '${unknown}'.`);
  return PEERS.filter((name) => names.includes(name));
}

function selectBackends(list: string, known: string[]): string[] {
  const unknown = list.split(',').find((name) => !known.includes(name));
  if (unknown !== undefined) throw new Error(`--backends takes ${known.join(', ')}, not '${unknown}'.`);
  return known.filter((name) => list.split(',').includes(name));
}

export function parseOptions(args: string[]): Options {
  const { values } = parseArgs({
    args,
    options: {
      backends: { type: 'string' },
      threads: { type: 'string' },
      only: { type: 'string' },
      peers: { type: 'string' },
      rounds: { type: 'string' },
      scaling: { type: 'boolean', default: false },
      json: { type: 'string' },
      chart: { type: 'string' },
      tenfold: { type: 'boolean', default: false },
      startup: { type: 'boolean', default: false },
      memory: { type: 'boolean', default: false },
      help: { type: 'boolean', short: 'h', default: false },
    },
  });
  const { backends, threads, only, peers, rounds, ...rest } = values;
  const known = rest.memory ? BACKENDS : RACED;
  const isForCpu = threads !== undefined || peers !== undefined || rest.scaling;
  for (const flag of ['json', 'chart'] as const) {
    const file = rest[flag];
    if (file && !existsSync(path.dirname(file)))
      throw new Error(`--${flag}: the folder of ${file} does not exist.`);
  }
  return {
    ...rest,
    backends: selectBackends(backends ?? (isForCpu ? 'cpu' : known.join()), known),
    threads: parseCount('threads', threads ?? '1'),
    workloads: only === undefined ? WORKLOADS : selectWorkloads(only),
    peers: selectPeers(peers ?? PEERS.join()),
    rounds: parseCount('rounds', rounds ?? String(DEFAULT_ROUNDS)),
    roundsAreGiven: rounds !== undefined,
  };
}
