interface Timers {
  requestAnimationFrame?(callback: () => void): unknown;
  setImmediate?(callback: () => void): unknown;
  setTimeout(callback: () => void): unknown;
}

/**
 * Resolves before the page's next repaint, or on the next turn of the event loop where there is no page.
 * Await it in a long loop, so that the rest of the program gets to run.
 * @example await nextFrame();
 */
export function nextFrame(): Promise<void> {
  const timers: Timers = globalThis;
  const schedule = timers.requestAnimationFrame ?? timers.setImmediate ?? timers.setTimeout;
  return new Promise((resolve) => void schedule(() => resolve()));
}
