import type { Parsed, Pattern } from './parse';

/** Where a step leaves the position, or -1 if it fails. */
export type Test = (text: string, position: number, registers: Int32Array) => number;

/**
 * `fork` goes on at `first`, and failing that at `second`. `save` puts the position into a register: those of
 * group n are 2n and 2n + 1. `look` has its body behind it, up to an `accept`, and goes on at `next`.
 */
export type Step =
  | { readonly op: 'test'; readonly test: Test }
  | { readonly op: 'fork'; first: number; second: number; readonly row: number | undefined }
  | { readonly op: 'jump'; next: number }
  | { readonly op: 'save'; readonly register: number }
  | { readonly op: 'look'; next: number; readonly isNegated: boolean }
  | { readonly op: 'accept' };

export interface Compiled {
  readonly steps: readonly Step[];
  readonly registerCount: number;
  /** How many forks have a `row`: those whose outcome depends on the position alone. */
  readonly rowCount: number;
}

/** Counted repeats are written out, so a short pattern can be a long program. */
const MAX_PARTS = 2 ** 17;

function characterTest(source: string, flags: string, isBackward: boolean): Test {
  const regex = new RegExp(isBackward ? `(?<=(${source}))` : source, `${flags}y`);
  if (isBackward) {
    return (text, position) => {
      regex.lastIndex = position;
      return position - (regex.exec(text)?.[1].length ?? position + 1);
    };
  }
  /** 1 for an ASCII character that matches, -1 for one that does not, 0 until it is met. */
  const known = new Int8Array(128);
  return (text, position) => {
    const code = text.charCodeAt(position);
    if (code < 128 && known[code]) return known[code] > 0 ? position + 1 : -1;
    regex.lastIndex = position;
    const matches = regex.test(text);
    if (code < 128) known[code] = matches ? 1 : -1;
    return matches ? regex.lastIndex : -1;
  };
}

function boundaryTest(source: string, flags: string): Test {
  const regex = new RegExp(source, `${flags}y`);
  return (text, position) => ((regex.lastIndex = position), regex.test(text) ? position : -1);
}

/** @param spend is told of work that is more than one step. */
function referenceTest(
  index: number,
  ignoresCase: boolean,
  isBackward: boolean,
  spend: (work: number) => void,
): Test {
  return (text, position, registers) => {
    const group =
      registers[2 * index + 1] < 0 ? '' : text.slice(registers[2 * index], registers[2 * index + 1]);
    const start = isBackward ? position - group.length : position;
    if (start < 0 || start + group.length > text.length) return -1;
    spend(group.length);
    const found = text.slice(start, start + group.length);
    const matches = ignoresCase ? found.toLowerCase() === group.toLowerCase() : found === group;
    return matches ? (isBackward ? start : start + group.length) : -1;
  };
}

export function compile({ pattern: whole, names }: Parsed, spend: (work: number) => void): Compiled {
  const steps: Step[] = [];
  const tests = new Map<Pattern, Test>();
  let [registerCount, rowCount, lookDepth, parts, hasReferences] = [2 * names.length, 0, 0, 0, false];

  const add = <Added extends Step>(step: Added): Added => (steps.push(step), step);
  const fork = (): Extract<Step, { op: 'fork' }> =>
    add({
      op: 'fork',
      first: steps.length + 1,
      second: steps.length + 1,
      row: lookDepth > 0 ? undefined : rowCount++,
    });
  const test = (pattern: Pattern, make: () => Test): void => {
    if (!tests.has(pattern)) tests.set(pattern, make());
    add({ op: 'test', test: tests.get(pattern) as Test });
  };

  const repeat = (
    { body, min, max, isLazy }: Extract<Pattern, { kind: 'repeat' }>,
    isBackward: boolean,
  ): void => {
    for (let i = 0; i < min; i++) emit(body, isBackward);
    // A turn that matches nothing fails, or else a loop would never end.
    const register = body.kind === 'character' ? undefined : registerCount++;
    const forks = [];
    const top = steps.length;
    for (let i = max === Infinity ? 1 : max - min; i > 0; i--) {
      forks.push(fork());
      if (register !== undefined) add({ op: 'save', register });
      emit(body, isBackward);
      if (register !== undefined)
        add({ op: 'test', test: (_, at, registers) => (at === registers[register] ? -1 : at) });
    }
    if (max === Infinity) add({ op: 'jump', next: top });
    for (const step of forks) step[isLazy ? 'first' : 'second'] = steps.length;
  };

  const emit = (pattern: Pattern, isBackward: boolean): void => {
    if (++parts > MAX_PARTS) throw new Error('the pattern is too large, with its repeats written out');
    switch (pattern.kind) {
      case 'character':
        return test(pattern, () => characterTest(pattern.source, pattern.flags, isBackward));
      case 'boundary':
        return test(pattern, () => boundaryTest(pattern.source, pattern.flags));
      case 'reference':
        hasReferences = true;
        return test(pattern, () => referenceTest(pattern.index, pattern.ignoresCase, isBackward, spend));
      case 'sequence':
        return (isBackward ? [...pattern.parts].reverse() : pattern.parts).forEach((part) =>
          emit(part, isBackward),
        );
      case 'choice': {
        const jumps = pattern.parts.slice(0, -1).map((part) => {
          const step = fork();
          emit(part, isBackward);
          step.second = steps.length + 1;
          return add({ op: 'jump', next: 0 });
        });
        emit(pattern.parts[pattern.parts.length - 1], isBackward);
        return jumps.forEach((jump) => (jump.next = steps.length));
      }
      case 'group':
        add({ op: 'save', register: 2 * pattern.index + Number(isBackward) });
        emit(pattern.body, isBackward);
        add({ op: 'save', register: 2 * pattern.index + Number(!isBackward) });
        return;
      case 'look': {
        const step = add({ op: 'look', next: 0, isNegated: pattern.isNegated });
        lookDepth++;
        emit(pattern.body, pattern.isBehind);
        lookDepth--;
        step.next = steps.push({ op: 'accept' });
        return;
      }
      case 'repeat':
        return repeat(pattern, isBackward);
    }
  };
  emit({ kind: 'group', body: whole, index: 0 }, false);
  add({ op: 'accept' });
  return { steps, registerCount, rowCount: hasReferences ? 0 : rowCount };
}
