import type { CaseResult, Report } from '../run';
import { FACTS, summaryOf, supportRows } from './support';
import type { Cell } from './support';

const STYLE = `
:root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif; }
body { margin: 2rem auto; padding: 0 1rem; max-width: 75rem; }
table { border-collapse: collapse; width: 100%; margin-top: 1rem; }
th, td { padding: .3rem .7rem; text-align: left; vertical-align: top; border-bottom: 1px solid #8883; }
thead th { position: sticky; top: 0; background: Canvas; }
tbody th, pre { font-family: ui-monospace, monospace; font-weight: normal; }
pre { font-size: .85em; white-space: pre-wrap; overflow-wrap: anywhere; }
summary { cursor: pointer; white-space: nowrap; }
.passed { background: #2a44; } .wrong { background: #e334; } .missing, .partial { background: #ea04; }
#failing:checked ~ table tbody tr:not(:has(details)) { display: none; }`;

function escape(text: string): string {
  return text.replaceAll(/[&<>"']/g, (letter) => `&#${letter.charCodeAt(0)};`);
}

function tag(name: string, text: string): string {
  return `<${name}>${escape(text)}</${name}>`;
}

function summaryHtml(report: Report): string {
  return tag('li', summaryOf(report) + (report.device ? `. Device: ${report.device}` : ''));
}

function failureHtml({ address, status, expected, message, input }: CaseResult): string {
  const heading = `${address}: ${status}${expected ? ', as expected' : ''}`;
  return tag('pre', [heading, message, input].filter(Boolean).join('\n'));
}

function cellHtml({ status, text, failures }: Cell): string {
  const details = `<details>${tag('summary', text)}${failures.map(failureHtml).join('')}</details>`;
  return `<td class="${status}">${failures.length > 0 ? details : escape(text)}</td>`;
}

/**
 * A page of ops by backends, with each failure's details. It needs no other file and runs no script.
 * @example const page = renderHtml([await runConformance('cpu', { only: 'neg/values/' })]);
 */
export function renderHtml(reports: readonly Report[]): string {
  const header = ['op', ...FACTS, ...reports.map(({ backend }) => backend)].map((text) => tag('th', text));
  const rows = supportRows(reports).map(
    ({ op, facts, cells }) =>
      `<tr>${[tag('th', op), ...facts.map((text) => tag('td', text)), ...cells.map(cellHtml)].join('')}</tr>`,
  );
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Isotensor conformance</title>
<style>${STYLE}</style>
<h1>Isotensor conformance</h1>
<ul>${reports.map(summaryHtml).join('')}</ul>
<input type="checkbox" id="failing"> <label for="failing">Only ops with failures</label>
<table>
<thead><tr>${header.join('')}</tr></thead>
<tbody>
${rows.join('\n')}
</tbody>
</table>
</html>
`;
}
