import type { CaseResult } from '../run';

const BAR_WIDTH = 24;

/** Draws a bar on a terminal. In a log, it writes a line for each tenth of a long run. */
export function progressOn(
  stream: NodeJS.WriteStream,
  backend: string,
): (result: CaseResult, done: number, total: number) => void {
  let failures = 0;
  return ({ address, status, expected }, done, total) => {
    if (status !== 'passed' && !expected) failures++;
    const filled = Math.floor((BAR_WIDTH * done) / total);
    const bar = `${backend} ${'█'.repeat(filled)}${'░'.repeat(BAR_WIDTH - filled)} ${done}/${total}, ${failures} failed`;
    if (stream.isTTY) {
      stream.write(
        `\r\x1b[K${done < total ? `${bar}  ${address}`.slice(0, (stream.columns || 80) - 1) : ''}`,
      );
    } else if (total >= 200 && done % Math.ceil(total / 10) === 0) {
      stream.write(`${bar}\n`);
    }
  };
}
