// Runs a command with the software GPUs switched on.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants, tmpdir } from 'node:os';
import { prepareGpus } from './prepare.mjs';
import { bundleStandIn } from './stand-in.mjs';
import { findProgram, findSwiftShader } from './system.mjs';

const FORWARDED = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGUSR2'];

// The shell ends the server when its input closes, which happens even if this process is killed outright.
// Without -noreset, the server restarts after each last client, and turns away whoever comes just then.
const SERVER = `Xvfb -displayfd 3 -screen 0 640x480x24 -nolisten tcp -noreset &
exec 3>&-; read _; kill $! 2>/dev/null; wait`;

/** An X server on a free display. `stop` resolves once it has gone. */
async function startDisplay() {
  // In a process group of its own, so that it outlasts a command that handles Ctrl-C.
  const shell = spawn('sh', ['-c', SERVER], { stdio: ['pipe', 'ignore', 'pipe', 'pipe'], detached: true });
  const closed = once(shell, 'close');
  let log = '';
  shell.stderr.on('data', (text) => (log = (log + text).slice(-2000)));
  const announced = shell.stdio[3];
  const [number] = await Promise.race([once(announced, 'data'), once(announced, 'end')]);
  const stop = () => shell.stdin.end() && closed;
  if (number) return { name: `:${String(number).trim()}`, stop };
  await stop();
  console.error(`Xvfb did not start, so WebGL will not work.\n${log}`);
  return undefined;
}

function variables(display) {
  const driver = findSwiftShader();
  return {
    ISOTENSOR_SOFTWARE_GPU: display?.name ?? '',
    ISOTENSOR_CUDA_DRIVER: process.env.ISOTENSOR_CUDA_DRIVER ?? bundleStandIn(),
    ...(display && { DISPLAY: display.name, LIBGL_ALWAYS_SOFTWARE: '1' }),
    // The Vulkan loader's old and new names for one setting.
    ...(driver && { VK_ICD_FILENAMES: driver, VK_DRIVER_FILES: driver }),
    // SwiftShader looks for Wayland there, and complains if it is not set.
    XDG_RUNTIME_DIR: process.env.XDG_RUNTIME_DIR ?? tmpdir(),
  };
}

/** Sets up what it can, runs the command, passes signals on to it, and ends this process as the command ended. */
export async function runWithSoftwareGpus(command, args, { cwd } = {}) {
  const lacking = prepareGpus();
  const outer = process.env.ISOTENSOR_SOFTWARE_GPU;
  const own = !outer && findProgram('Xvfb') ? await startDisplay() : undefined;
  // Before the command starts, since a signal may come as soon as it has.
  const forward = (signal) => child.kill(signal);
  for (const signal of FORWARDED) process.on(signal, forward);
  const child = spawn(command, args, {
    cwd,
    stdio: 'inherit',
    env: {
      ...process.env,
      ...variables(outer ? { name: outer } : own),
      ISOTENSOR_NOT_SET_UP: lacking.join(),
    },
  });
  const [status, signal] = await once(child, 'exit').catch((error) => {
    console.error(`Could not run ${command}: ${error.message}`);
    return [error.code === 'ENOENT' ? 127 : 126];
  });
  await own?.stop();
  if (!signal) process.exit(status);
  for (const each of FORWARDED) process.off(each, forward);
  // A shell tells a command that was interrupted from one that failed. A crash is reported as a shell would.
  if (['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGKILL'].includes(signal)) process.kill(process.pid, signal);
  process.exit(128 + constants.signals[signal]);
}
