// The API reference, as pages of Markdown.
import { anchorsOf } from './anchors';
import { readExports } from './exports';
import type { Item } from './exports';

export const FOLDER = 'docs/api';

const GENERATED = '<!-- Written by `npm run docs`, from the doc comments. -->';

const INTRODUCTION = `Every export, with its doc comment. An example leaves out the imports: those of the page's own package, of
\`@isotensor/core\` and of a backend. The drop-ins have the API of TensorFlow.js; see [Migrating](../migrating.md).`;

/** The methods that only call the op of their name. */
const isChained = ({ file }: Item): boolean => file.includes('/chained/');

/** Ops are grouped as their folders are. */
const groupOf = ({ file }: Item): string | undefined =>
  file.match(/^packages\/core\/src\/ops\/([^/.]+)/)?.[1];

const byName = (a: Item, b: Item): number => a.name.localeCompare(b.name, 'en');
const code = (text: string): string => (text.includes('`') ? `\`\` ${text} \`\`` : `\`${text}\``);
const blocks = (examples: readonly string[]): string[] => examples.map((text) => `\`\`\`ts\n${text}\n\`\`\``);

function entry({ name, forms, doc, examples, members }: Item): string[] {
  const own = members.filter((member) => !isChained(member));
  const chained = members.filter(isChained).map((member) => code(member.name));
  const line = (member: Item): string => `- ${member.forms.map(code).join(', ')} ${member.doc}`.trimEnd();
  return [
    `### ${name}`,
    // The members say it better than the type of a whole table does.
    forms
      .filter((form) => !form.startsWith(`${name}: {`))
      .map(code)
      .join('<br>\n'),
    doc,
    own.map(line).join('\n'),
    chained.length > 0 ? `These [ops](ops.md) are methods too: ${chained.join(', ')}.` : '',
    ...blocks([...examples, ...own.flatMap((member) => member.examples)]),
  ];
}

function page(title: string, sections: [title: string, items: Item[]][]): string {
  const filled = sections.filter(([, items]) => items.length > 0);
  const rows = filled.flatMap(([heading, items]) => [heading, ...items.sort(byName)]);
  const [, ...anchors] = anchorsOf([title, ...rows.map((row) => (typeof row === 'string' ? row : row.name))]);
  const link = (item: Item): string => `[${item.name}](#${anchors[rows.indexOf(item)]})`;
  const contents = filled.map(([heading, items]) => `- **${heading}:** ${items.map(link).join(', ')}`);
  const body = filled.flatMap(([heading, items]) => [`## ${heading}`, ...items.flatMap(entry)]);
  return `${[GENERATED, `# ${title}`, contents.join('\n'), ...body].filter(Boolean).join('\n\n')}\n`;
}

function opsPage(ops: Item[]): string {
  const groups = [...new Set(ops.map(groupOf))].sort();
  return page(
    'The ops of @isotensor/core',
    groups.map((group) => [
      `${group}`.replace(/^./, (first) => first.toUpperCase()),
      ops.filter((op) => groupOf(op) === group),
    ]),
  );
}

/** The text of each page, by its path from the repository's root. */
export function referencePages(): Record<string, string> {
  const pages: [name: string, title: string, text: string][] = [];
  for (const [specifier, items] of readExports()) {
    const ops = items.filter((item) => specifier === '@isotensor/core' && !item.isType && groupOf(item));
    const rest = items.filter((item) => !ops.includes(item));
    const text = page(specifier, [
      ['Functions and classes', rest.filter(({ isType }) => !isType)],
      ['Types', rest.filter(({ isType }) => isType)],
    ]);
    if (ops.length > 0) pages.push(['ops', `${code(specifier)}: the ops`, opsPage(ops)]);
    pages.push([specifier.split('/').slice(1).join('-'), code(specifier), text]);
  }
  const list = pages.map(([name, title]) => `- [${title}](${name}.md)`).join('\n');
  pages.push(['README', '', `${[GENERATED, '# API reference', INTRODUCTION, list].join('\n\n')}\n`]);
  return Object.fromEntries(pages.map(([name, , text]) => [`${FOLDER}/${name}.md`, text]));
}
