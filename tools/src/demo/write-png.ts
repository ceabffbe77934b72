import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { explaining, type Picture } from '@isotensor/cli/internal';
import { PNG } from 'pngjs';

/** Writes the whole file or nothing. */
export function writePng(file: string, { width, height, data }: Picture): void {
  const png = Object.assign(new PNG(), { width, height, data: Buffer.from(data) });
  // Trying all five filters on each row takes seconds on a camera's photo, and Paeth's (4) usually wins.
  const bytes = PNG.sync.write(png, { filterType: 4 });
  const partial = `${file}.${process.pid}.partial`;
  explaining(`Cannot write ${file}`, () => {
    try {
      writeFileSync(partial, bytes);
      renameSync(partial, file);
    } finally {
      rmSync(partial, { force: true });
    }
  });
}
