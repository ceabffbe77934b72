import type { ThreadHost } from './protocol';

export const webHost: ThreadHost = {
  get cores() {
    return typeof Worker === 'function' ? (navigator.hardwareConcurrency ?? 1) : 1;
  },
  spawn(source, setup) {
    const script = `onmessage = (event) => { (${source})(event.data); close(); };`;
    const url = URL.createObjectURL(new Blob([script], { type: 'text/javascript' }));
    new Worker(url).postMessage(setup);
    URL.revokeObjectURL(url);
    // Nobody else has a handle to end it by, and a browser ends a worker only together with its page.
    return { hasEnded: () => false };
  },
};
