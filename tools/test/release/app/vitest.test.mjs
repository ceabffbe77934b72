/* global expect, test, vi */
test('computes, also after the modules are reset', async () => {
  const warn = vi.spyOn(console, 'warn');
  expect((await import('./compute.mjs')).compute()).toBe(256);
  vi.resetModules();
  expect((await import('./compute.mjs')).compute()).toBe(256);
  expect(warn).not.toHaveBeenCalled();
}, 600_000);
