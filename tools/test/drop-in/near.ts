/** What equals `value`, but for numbers, which may be off by `tolerance`. */
export function near(value, tolerance) {
  if (typeof value === 'number') return expect.closeTo(value, -Math.log10(2 * tolerance));
  if (Array.isArray(value)) return value.map((item) => near(item, tolerance));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, near(item, tolerance)]));
}
