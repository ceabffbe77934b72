// Runs programs as a user would, without what `npm run` and Jest leave in the environment.
import { execFile } from 'node:child_process';

export type Environment = Readonly<Record<string, string | undefined>>;

export interface Outcome {
  readonly status: number;
  readonly stdout: string;
  readonly stderr: string;
}

export interface Place {
  readonly cwd: string;
  readonly env?: Environment;
}

/** npm's settings for the script that started us, every way to sign in to a registry, and Jest's marks. */
const INHERITED = /^(npm_|NODE_AUTH_TOKEN|ACTIONS_ID_TOKEN_|INIT_CWD|NODE_ENV|NODE_PATH|JEST_)/i;
/** How npm reaches the network is the user's choice, though. */
const NETWORK = /^npm_config_(registry|cafile|(https_|no)?proxy)$/i;

function environmentWith(extra: Environment = {}): Environment {
  const kept = Object.entries(process.env).filter(
    ([name]) => !INHERITED.test(name) || (NETWORK.test(name) && !(name.toLowerCase() in extra)),
  );
  return { ...Object.fromEntries(kept), ...extra };
}

/** Runs a program to its end, however that turns out. */
export function attempt(program: string, args: readonly string[], { cwd, env }: Place): Promise<Outcome> {
  const options = { cwd, env: environmentWith(env), maxBuffer: 2 ** 28, timeout: 900_000 };
  return new Promise((resolve, reject) =>
    execFile(program, args, options, (error, stdout, stderr) => {
      const status = error ? error.code : 0;
      if (typeof status === 'number') resolve({ status, stdout, stderr });
      else reject(error);
    }),
  );
}

/** What a program prints. Throws with all that it said if it fails. */
export async function outputOf(program: string, args: readonly string[], place: Place): Promise<string> {
  const { status, stdout, stderr } = await attempt(program, args, place);
  if (status === 0) return stdout.trim();
  throw new Error(`${[program, ...args].join(' ')} ended with ${status}:\n${stdout}${stderr}`);
}
