// A report as a picture: a dot for each workload and peer, on a logarithmic scale of our speed over theirs.
import { ratio, type Report, rowsOf } from './report';

const [WIDTH, LEFT, RIGHT, TOP, ROW] = [760, 290, 20, 56, 18];
const TICKS = [0.5, 1, 2, 4, 8, 16, 32];
/** Okabe and Ito's colours, which the colour-blind tell apart. */
const COLOURS = ['#e69f00', '#56b4e9', '#009e73', '#cc79a7'];

function xOf(value: number): string {
  const [least, most] = [TICKS[0], TICKS[TICKS.length - 1]];
  const share = Math.log(Math.min(Math.max(value, least), most) / least) / Math.log(most / least);
  return (LEFT + share * (WIDTH - LEFT - RIGHT)).toFixed(1);
}

/** `peers` are the baselines to draw. */
export function drawChart(report: Report, peers: string[]): string {
  const rows = rowsOf(report);
  const comparisons = report.comparisons.filter(
    ({ baseline, isShare }) => peers.includes(baseline) && !isShare,
  );
  const bottom = TOP + ROW * rows.length;
  const dot = (x: string | number, y: number, peer: number): string =>
    `<circle cx="${x}" cy="${y}" r="4.5" fill="${COLOURS[peer % COLOURS.length]}"/>`;
  const parts = [
    `<rect width="100%" height="100%" fill="#fff"/>`,
    `<text x="12" y="22" font-weight="bold">Our speed over each peer's</text>`,
    ...comparisons.map(
      ({ baseline }, i) =>
        `${dot(LEFT + 110 * i, 18, i)}<text x="${LEFT + 110 * i + 10}" y="22">${baseline}</text>`,
    ),
    ...TICKS.map(
      (tick) =>
        `<path d="M${xOf(tick)} ${TOP - 6}V${bottom}" stroke="${tick === 1 ? '#333' : '#ddd'}"/>` +
        `<text x="${xOf(tick)}" y="${TOP - 12}" text-anchor="middle">${tick === TICKS.at(-1) ? '≥' : ''}${tick}×</text>`,
    ),
    ...rows.map((row, index) => {
      const y = TOP + ROW * (index + 0.5);
      const dots = comparisons.map((comparison, i) => {
        const value = ratio(row, comparison);
        return value === undefined ? '' : dot(xOf(value), y, i);
      });
      const label = `<text x="${LEFT - 12}" y="${y + 4}" text-anchor="end">${row.workload}</text>`;
      return `${label}<path d="M${LEFT} ${y}H${WIDTH - RIGHT}" stroke="#f2f2f2"/>${dots.join('')}`;
    }),
  ];
  const size = `viewBox="0 0 ${WIDTH} ${bottom + 12}" width="${WIDTH}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="12" fill="#222">\n${parts.join('\n')}\n</svg>\n`;
}
