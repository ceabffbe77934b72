// A reader's project: the built packages, and the files that the manual speaks of as the reader's own.
import { spawnSync } from 'node:child_process';
import {
  copyFileSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { encode } from 'jpeg-js';
import { root } from '../built';

const ALIASES = { tfjs: 'tfjs', 'tfjs-node': 'tfjs', 'tfjs-core': 'tfjs-core' };
const COMMANDS = { isotensor: 'packages/cli', 'isotensor-conformance': 'conformance' };

const shape = { shape: { dim: [1, 224, 224, 3].map((size) => ({ size })) } };
const window = { list: { i: [1, 224, 224, 1] } };
/** From an `image` to three `scores`. */
const NODES = [
  { name: 'image', op: 'Placeholder', attr: { dtype: { type: 'DT_FLOAT' }, shape } },
  {
    name: 'mean',
    op: 'AvgPool',
    input: ['image'],
    attr: { ksize: window, strides: window, padding: { s: btoa('VALID') } },
  },
  { name: 'row', op: 'Squeeze', input: ['mean'], attr: { squeeze_dims: { list: { i: [1, 2] } } } },
  { name: 'scores', op: 'Softmax', input: ['row'] },
];

/** A folder of projects, which share their `node_modules`. */
export function makeWorkspace() {
  const workspace = realpathSync(mkdtempSync(path.join(tmpdir(), 'isotensor-')));
  const link = (target, name) => {
    mkdirSync(path.dirname(path.join(workspace, 'node_modules', name)), { recursive: true });
    symlinkSync(path.join(root, target), path.join(workspace, 'node_modules', name));
  };
  for (const name of readdirSync(path.join(root, 'node_modules')))
    if (!/^\.|^@tensorflow$/.test(name)) link(`node_modules/${name}`, name);
  for (const [alias, name] of Object.entries(ALIASES)) link(`packages/${name}`, `@tensorflow/${alias}`);
  for (const [name, folder] of Object.entries(COMMANDS)) link(`${folder}/bin/${name}.mjs`, `.bin/${name}`);
  return workspace;
}

export function makeProject(workspace) {
  const project = mkdtempSync(path.join(workspace, 'project-'));
  const write = (name, content) => writeFileSync(path.join(project, name), content);
  symlinkSync(path.join(workspace, 'node_modules'), path.join(project, 'node_modules'));
  cpSync(path.join(root, 'tools/examples'), path.join(project, 'tools/examples'), { recursive: true });
  copyFileSync(path.join(__dirname, 'printed.mjs'), path.join(project, 'printed.mjs'));
  write('package.json', '{}');
  write(
    'model.json',
    JSON.stringify({ format: 'graph-model', modelTopology: { node: NODES }, weightsManifest: [] }),
  );
  write('photo.jpg', encode({ width: 8, height: 8, data: Buffer.alloc(256, 128) }).data);

  /** Throws unless the command succeeds, and gives what it said to the standard error. */
  function run(command) {
    const env = {
      ...process.env,
      PATH: [path.join(project, 'node_modules/.bin'), process.env.PATH].join(path.delimiter),
    };
    const { status, stdout, stderr } = spawnSync(command, {
      shell: true,
      cwd: project,
      encoding: 'utf8',
      env,
      timeout: 100_000,
    });
    if (status !== 0) throw new Error(`${command} ended with ${status}:\n${stdout}${stderr}`);
    return stderr;
  }
  return { folder: project, write, run };
}
