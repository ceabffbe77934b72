import { existsSync } from 'node:fs';
import path from 'node:path';
import { referencePages } from '../../src/docs/reference';
import { root } from '../built';
import { pages, read } from './sources';

const links = pages.flatMap(({ file, links }) =>
  links
    .filter((link) => !/^\w+:/.test(link))
    .map((link) => {
      const [to, anchor] = decodeURI(link).split('#');
      return { file, link, anchor, target: to ? path.posix.join(path.dirname(file), to) : file };
    }),
);

test('every link leads to a file of the repository, and to a heading that is there', () => {
  const anchorsOf = (target) => pages.find(({ file }) => file === target)?.anchors ?? [];
  const isWhole = ({ target, anchor }) =>
    !target.startsWith('..') &&
    existsSync(path.join(root, target)) &&
    (!anchor || anchorsOf(target).includes(anchor));
  expect(links.length).toBeGreaterThan(50);
  expect(links.filter((link) => !isWhole(link)).map(({ file, link }) => `${file}: ${link}`)).toEqual([]);
});

test('the README leads to every page of the manual', () => {
  const listed = links.filter(({ file }) => file === 'README.md').map(({ target }) => target);
  const manual = pages.map(({ file }) => file).filter((file) => /^docs\/[^/]+$/.test(file));
  expect(manual.filter((file) => !listed.includes(file))).toEqual([]);
});

test('every package has a README', () => {
  const { packages } = JSON.parse(read('package-lock.json'));
  const folders = Object.keys(packages).filter((folder) => /^(packages\/[^/]+|conformance)$/.test(folder));
  expect(folders.length).toBeGreaterThan(10);
  expect(folders.filter((folder) => !existsSync(path.join(root, folder, 'README.md')))).toEqual([]);
});

test('the API reference is what the doc comments say. If it is not, run: npm run docs', () => {
  const kept = pages.map(({ file }) => file).filter((file) => file.startsWith('docs/api/'));
  expect(Object.fromEntries(kept.map((file) => [file, read(file)]))).toEqual(referencePages());
});
