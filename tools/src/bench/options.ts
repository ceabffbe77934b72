import { existsSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { engines, OURS } from './engines/table';
import { workloads } from './workloads/catalogue';

const PEERS = Object.keys(engines).filter((name) => name !== OURS);
const WORKLOADS = Object.keys(workloads);
const DEFAULT_ROUNDS = 7;

export const HELP = `Usage: npm run bench -- [OPTION…]

Times Isotensor and its peers on the same work, in turns, and prints a Markdown table.
The exit code is 1 if a result differs between engines, or a workload fails.

  --threads N         threads for every engine (default 1)
  --only TEXT[,TEXT]  only the workloads whose name holds one of the texts
  --peers A,B|none    which of ${PEERS.join(', ')} to compare with (default all)
  --rounds N          timed rounds per workload (default ${DEFAULT_ROUNDS})
  --scaling           also give our speed on two threads over that on one
  --json FILE         also write the report, with every round's time, to FILE
  --memory            instead, check that 10,000 runs of a small model leave our memory flat
  --help              print this

Workloads:
${WORKLOADS.map((name) => `  ${name}`).join('\n')}`;

export interface Options {
  threads: number;
  workloads: string[];
  peers: string[];
  rounds: number;
  scaling: boolean;
  json?: string;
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

export function parseOptions(args: string[]): Options {
  const { values } = parseArgs({
    args,
    options: {
      threads: { type: 'string', default: '1' },
      only: { type: 'string' },
      peers: { type: 'string', default: PEERS.join() },
      rounds: { type: 'string', default: String(DEFAULT_ROUNDS) },
      scaling: { type: 'boolean', default: false },
      json: { type: 'string' },
      memory: { type: 'boolean', default: false },
      help: { type: 'boolean', short: 'h', default: false },
    },
  });
  const { threads, only, peers, rounds, ...rest } = values;
  if (rest.json && !existsSync(path.dirname(rest.json))) {
    throw new Error(`--json: the folder of ${rest.json} does not exist.`);
  }
  return {
    ...rest,
    threads: parseCount('threads', threads),
    workloads: only === undefined ? WORKLOADS : selectWorkloads(only),
    peers: selectPeers(peers),
    rounds: parseCount('rounds', rounds),
  };
}
