import path from 'node:path';
import { launch } from '../../src/browser/launch';
import { serveFolder } from '../../src/browser/server';

/** Has Vite build a folder of the project, and gives the `results` that its page leaves. */
export async function resultOfPage(project, folder) {
  const vite = path.join(require.resolve('vite/package.json'), '../bin/vite.js');
  await project.run(process.execPath, vite, 'build', folder, '--base=./');
  const [server, browser] = [await serveFolder(project.cwd), await launch({})];
  try {
    const page = await browser.newPage();
    const errors = [];
    page.on('pageerror', ({ message }) => errors.push(message));
    await page.goto(`${server.url}${folder}/dist/`, { timeout: 0 });
    expect(errors).toEqual([]);
    return await page.evaluate('results');
  } finally {
    await browser.close();
    server.close();
  }
}
