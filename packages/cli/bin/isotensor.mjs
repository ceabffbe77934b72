#!/usr/bin/env node
import { main } from '@isotensor/cli';

// A reader such as `head` may leave early.
process.stdout.on('error', (error) => {
  if (error.code !== 'EPIPE') throw error;
});

const code = await main(process.argv.slice(2));

// A backend may hold handles that would keep the process alive, and a pipe may not have taken all the text yet.
process.stderr.write('', () => process.stdout.write('', () => process.exit(code)));
