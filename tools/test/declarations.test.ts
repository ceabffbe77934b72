import { copyFileSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { root, runOnBuiltPackages } from './built';

test.each([
  ['node16', ['esm.mts', 'commonjs.cts'], { module: 'node16', lib: ['es2022'], types: ['node'] }],
  ['bundler', ['page.ts'], { module: 'esnext', lib: ['es2022', 'dom'], types: [] }],
])('a strict program type-checks with %s resolution', (moduleResolution, files, options) => {
  const project = mkdtempSync(path.join(tmpdir(), 'isotensor-'));
  try {
    symlinkSync(path.join(root, 'node_modules'), path.join(project, 'node_modules'), 'junction');
    for (const file of files)
      copyFileSync(path.join(__dirname, 'typed/program.ts'), path.join(project, file));
    const compilerOptions = {
      ...options,
      moduleResolution,
      target: 'es2022',
      strict: true,
      skipLibCheck: false,
      skipDefaultLibCheck: true,
      // A library that is built on ours must be able to name the types that it gets from us.
      declaration: true,
      preserveSymlinks: true,
      noEmit: true,
    };
    writeFileSync(path.join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions, files }));
    const { status, stdout } = runOnBuiltPackages([require.resolve('typescript/bin/tsc'), '-p', project]);
    expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
  } finally {
    rmSync(project, { recursive: true });
  }
});
