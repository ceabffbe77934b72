// WebGL tells of its progress only when it is asked, and a browser changes its answer only between tasks.

/** Short work is over within this many turns of the event loop, which cost far less than a timer. */
const QUICK_ROUNDS = 8;

const sleepers: (() => void)[] = [];
let channel: MessageChannel | undefined;

function nextTask(resume: () => void): void {
  // An open channel would keep Node alive.
  if (typeof setImmediate === 'function') return void setImmediate(resume);
  if (!channel) {
    channel = new MessageChannel();
    channel.port1.onmessage = () => sleepers.shift()?.();
  }
  sleepers.push(resume);
  channel.port2.postMessage(0);
}

/** The wait before the next look at the GPU, after `round` looks in vain. */
export function pause(round: number): Promise<void> {
  // A browser slows a timer that a timer has set to 4 ms, but not one that a message has.
  return new Promise((resume) => nextTask(round < QUICK_ROUNDS ? resume : () => setTimeout(resume, 1)));
}
