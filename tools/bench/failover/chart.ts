/** The median gaps as bars, in SVG. */
import { seconds } from '../figures.ts';
import type { Series } from './report.ts';
import { comparisonsIn, labelOf, lostIn, medianGapOf } from './report.ts';

const WIDTH = 760;
const LEFT = 230;
const LONGEST_BAR = 380;
const ROW = 18;
const COLOUR = { own: '#0b6bcb', peer: '#8c959f', text: '#1f2328' };

const escaped = (text: string): string => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
const text = (x: number, y: number, words: string, more = ''): string =>
  `<text x="${x.toFixed(0)}" y="${y + 13}"${more}>${escaped(words)}</text>`;

function captionOf(series: Series): string {
  const [gap, lost] = [seconds(medianGapOf(series)), lostIn(series)];
  return lost === 0 ? gap : `${gap}, but ${lost} writes lost in ${series.outcomes.length} runs`;
}

export function chartOf(all: Series[]): string {
  const title = 'Median write gap, with a scale for each event';
  const shapes = [text(12, 8, title, ' font-size="15" font-weight="bold"')];
  let y = 8 + ROW;
  for (const compared of comparisonsIn(all)) {
    const scale = LONGEST_BAR / Math.max(...compared.map(medianGapOf));
    y += ROW / 2;
    shapes.push(text(12, y, `${compared[0].engine}: ${compared[0].event.name}`, ' font-weight="bold"'));
    for (const [index, series] of compared.entries()) {
      y += ROW;
      const width = Math.max(1, medianGapOf(series) * scale);
      const fill = index === 0 ? COLOUR.own : COLOUR.peer;
      shapes.push(
        text(LEFT - 8, y, labelOf(series, compared[0]), ' text-anchor="end"'),
        `<rect x="${LEFT}" y="${y + 2}" width="${width.toFixed(1)}" height="${ROW - 4}" fill="${fill}"/>`,
        text(LEFT + width + 6, y, captionOf(series)),
      );
    }
    y += ROW;
  }
  const frame = `viewBox="0 0 ${WIDTH} ${y + 12}" width="${WIDTH}" font-family="sans-serif" font-size="12" fill="${COLOUR.text}"`;
  const head = [`<svg xmlns="http://www.w3.org/2000/svg" role="img" ${frame}>`, `<title>${title}</title>`];
  return [...head, '<rect width="100%" height="100%" fill="#fff"/>', ...shapes, '</svg>', ''].join('\n');
}
