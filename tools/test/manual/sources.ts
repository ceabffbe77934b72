// Finds every page of the repository and every example in a doc comment. Nothing is listed by hand.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { parsers } from 'prettier/plugins/markdown';
import { anchorsOf } from '../../src/docs/anchors';
import { root } from '../built';

const NOT_OURS = new Set(['node_modules', 'dist', 'coverage', '.git', '.nx']);

function filesUnder(folder) {
  return readdirSync(path.join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const file = path.posix.join(folder, entry.name);
    if (NOT_OURS.has(entry.name)) return [];
    return entry.isDirectory() ? filesUnder(file) : [file];
  });
}

export const read = (file) => readFileSync(path.join(root, file), 'utf8');

const flatten = (node) => [node, ...(node.children ?? []).flatMap(flatten)];

const textOf = (node) =>
  flatten(node)
    .map(({ value = '' }) => value)
    .join('');

/** A block's `note` is the HTML comment just before it. */
export function parsePage(file, text) {
  const nodes = flatten(parsers.markdown.parse(text, {}));
  const blockOf = ({ lang, value, position }, before) => ({
    file,
    line: position.start.line + 1,
    language: lang ?? '',
    code: value,
    note: before.type === 'html' ? before.value.match(/^<!--\s*(.*?)\s*-->$/s)?.[1] : undefined,
  });
  const inTags = ({ type, value }) => (type === 'html' ? [...value.matchAll(/\b(?:src|href)="(.*?)"/g)] : []);
  return {
    file,
    blocks: nodes.flatMap((node, i) => (node.type === 'code' ? [blockOf(node, nodes[i - 1])] : [])),
    links: nodes.flatMap((node) => node.url ?? inTags(node).map(([, url]) => url)),
    anchors: anchorsOf(nodes.filter(({ type }) => type === 'heading').map(textOf)),
  };
}

/** What follows an `@example` tag, and any fenced code. */
export function examplesIn(file, text) {
  return [...text.matchAll(/\/\*\*.*?\*\//gs)].flatMap(({ 0: comment, index }) => {
    const plain = comment.slice(3, -2).replace(/^ *\* ?/gm, '');
    const found = plain.matchAll(/```\w*\n(.*?)```|@example(?!\s*```)\s(.*?)(?=^@\w|(?![^]))/gms);
    return [...found].map((match) => {
      const code = (match[1] ?? match[2]).trim();
      const before = text.slice(0, index) + plain.slice(0, plain.indexOf(code, match.index));
      return { file, line: before.split('\n').length, language: 'ts', code };
    });
  });
}

const files = filesUnder('.');

export const pages = files.filter((file) => file.endsWith('.md')).map((file) => parsePage(file, read(file)));

export const docExamples = files
  .filter((file) => /\/src\/.*\.ts$/.test(file))
  .flatMap((file) => examplesIn(file, read(file)));
