// Runs beside an example, in Node or in a page, and holds what it prints to the comments that say so.

const TOKEN = /…|-?\d+(?:\.\d+)?(?:e[-+]?\d+)?|\w+|[^\s,'"]/g;

/** Much as Node shows a value, and the same in a browser. */
function show(value) {
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return `[${Array.from(value, show).join(', ')}]`;
  if (value?.constructor !== Object) return String(value);
  const fields = Object.entries(value).map(([key, each]) => `${key}: ${show(each)}`);
  return `{ ${fields.join(', ')} }`;
}

/** A number is right to the digits that are given, and a whole one to five decimals. */
function isSame(said, printed) {
  const [, decimals = '00000', exponent = 0] = said.match(/^-?\d+(?:\.(\d+))?(?:e(.+))?$/) ?? [];
  return said === printed || Math.abs(said - printed) <= 10 ** (exponent - decimals.length);
}

function fits(said, printed) {
  if (said.length === 0) return printed.length === 0;
  if (said[0] === '…') return printed.some((_, i) => fits(said.slice(1), printed.slice(i + 1)));
  return printed.length > 0 && isSame(said[0], printed[0]) && fits(said.slice(1), printed.slice(1));
}

/** Spaces, commas and quotes do not count, and `…` stands for one word or more. */
export function matches(said, printed) {
  const tokens = (text) => text.replace(/^Tensor\s/, '').match(TOKEN) ?? [];
  return fits(tokens(said), tokens(printed));
}

const { log } = console;
const reached = new Set();
let lines;

export function listen() {
  lines = [];
  console.log = (...values) => lines.push(values.map(show).join(' '));
}

export function heard(place, said) {
  console.log = log;
  reached.add(place);
  const printed = lines.join('\n');
  if (!matches(said, printed)) throw new Error(`${place} says that it prints ${said}, but prints ${printed}`);
}

export function finish(places) {
  const missed = places.filter((place) => !reached.has(place));
  if (missed.length > 0) throw new Error(`Never reached: ${missed.join(', ')}`);
}
