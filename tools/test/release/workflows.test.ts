import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { installFromConda } from '../../scripts/conda.mjs';
import { findProgram } from '../../scripts/gpus/system.mjs';
import { root } from '../built';

const prefix = path.join(root, 'tools/dist/actionlint');
const actionlint = findProgram('actionlint') ?? path.join(prefix, 'bin/actionlint');
if (!existsSync(actionlint)) installFromConda('actionlint', prefix, ['--no-deps', 'actionlint']);

const canLint = existsSync(actionlint) || process.env.REQUIRE_GPU;
if (!canLint) console.warn('The check of the workflows is skipped. Install actionlint or micromamba.');

(canLint ? test : test.skip).each(['test', 'release'])('actionlint passes the workflow %s', (name) => {
  const options = { cwd: root, encoding: 'utf8' };
  const { status, stdout, error } = spawnSync(actionlint, [`.github/workflows/${name}.yml`], options);
  expect({ status, stdout, error }).toEqual({ status: 0, stdout: '' });
});
