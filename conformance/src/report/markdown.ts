import type { Report } from '../run';
import { FACTS, supportRows } from './support';

const LEGEND = `- ✓: every case of the op passes. "missing": the backend lacks a kernel that a case needs.
- "host": the op was seen to read its inputs back from the device, and works on the host. So do all ops on strings.
- The dtypes are those of the op's main operand.
- "gradient": first and second derivatives are checked against finite differences.
- The accuracy is that of float results, against a float64 reference. All other results are exact.
  ULP are units in the last place of float32. With n terms, a "pairwise sum" is within 16 + 2 log₂ n ULP of the
  sum of their magnitudes, and a "dot product" within (n + 1) / 2.`;

/** The support table as a page. `command` is what writes it. */
export function renderMarkdown(reports: readonly Report[], command: string): string {
  const header = ['op', ...FACTS, ...reports.map(({ backend }) => backend)];
  const body = supportRows(reports).map(({ op, facts, cells }) => [
    `\`${op}\``,
    ...facts,
    ...cells.map(({ text }) => text),
  ]);
  const line = (cells: string[]): string =>
    `| ${cells.map((text) => text.replaceAll('|', '\\|')).join(' | ')} |`;
  const table = [header, header.map(() => '---'), ...body].map(line).join('\n');
  const origin = `The conformance suite wrote this page from its results. To write it again:\n\n\`\`\`sh\n${command}\n\`\`\``;
  const allowed = reports.flatMap(({ backend, allowances = [] }) =>
    allowances.length > 0
      ? [`- Allowed for on ${backend}, which declares it: ${allowances.join('; ')}.`]
      : [],
  );
  const software = reports.filter((report) => report.software).map(({ backend }) => backend);
  const played = software.length > 0 ? [`- These ran on a software device: ${software.join(', ')}.`] : [];
  const legend = [LEGEND, ...allowed, ...played].join('\n');
  return `# Ops by backend\n\n${origin}\n\n${legend}\n\n<!-- prettier-ignore -->\n${table}\n`;
}
