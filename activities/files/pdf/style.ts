import { createRequire } from 'node:module';
import { openSync } from 'fontkit';

export type Pdf = PDFKit.PDFDocument;

const require = createRequire(import.meta.url);

// This build of Noto Sans holds Latin, Greek, Cyrillic and Devanagari in one file, so a line can mix them.
const REGULAR = require.resolve('@expo-google-fonts/noto-sans/400Regular/NotoSans_400Regular.ttf');
const BOLD = require.resolve('@expo-google-fonts/noto-sans/600SemiBold/NotoSans_600SemiBold.ttf');

const INK = '#16202a';
const MUTED = '#55616d';
export const SHADE = '#eef1f4';

const STYLES = {
  title: { font: BOLD, size: 19, colour: INK },
  issuer: { font: BOLD, size: 12, colour: MUTED },
  heading: { font: BOLD, size: 12, colour: INK },
  column: { font: BOLD, size: 9, colour: INK },
  body: { font: REGULAR, size: 9.5, colour: INK },
  label: { font: REGULAR, size: 9.5, colour: MUTED },
  small: { font: REGULAR, size: 8, colour: MUTED },
};
export type Style = keyof typeof STYLES;

let parsed: [string, object][] | undefined;

/** Parsing a font costs more than all else in a short document. This is for one that is drawn without a pause. */
export function shareFonts(pdf: Pdf): void {
  parsed ??= [REGULAR, BOLD].map((path) => [path, openSync(path)]);
  // A glyph remembers the letters that it first stood for, and the next document's text must not inherit those.
  for (const [path, font] of parsed) pdf.registerFont(path, Object.assign(font, { _glyphs: {} }) as unknown as Buffer);
}

export function styled(pdf: Pdf, style: Style): Pdf {
  const { font, size, colour } = STYLES[style];
  return pdf.font(font).fontSize(size).fillColor(colour);
}

/** For thousands of short lines. Shaping costs more than all the rest, and a PDF's own Helvetica needs none for ASCII. */
export function styledFor(text: string, pdf: Pdf, style: Style): Pdf {
  if (!/^[ -~]*$/.test(text)) return styled(pdf, style);
  const { font, size, colour } = STYLES[style];
  return pdf
    .font(font === BOLD ? 'Helvetica-Bold' : 'Helvetica')
    .fontSize(size)
    .fillColor(colour);
}

export const printable = (text: string): string =>
  text
    .normalize()
    // Control characters have no glyph and would print as boxes.
    .replace(/\r\n?/g, '\n')
    .replace(/[^\P{Cc}\n]/gu, ' ')
    // pdfkit shapes a word by its first letter's script, which would misplace the vowels in "Book/किताब".
    .replace(/([\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}][^\p{L}\s]*)(?=\p{sc=Devanagari})/gu, '$1 ');

export const MARGIN = 50;
export const contentWidth = (pdf: Pdf): number => pdf.page.width - 2 * MARGIN;

/** Turns the page unless `height` still fits, and says whether it did. */
export function makeRoom(pdf: Pdf, height: number): boolean {
  if (pdf.y + height < pdf.page.maxY()) return false;
  pdf.addPage();
  return true;
}

export function rule(pdf: Pdf, y: number): void {
  pdf
    .moveTo(MARGIN, y)
    .lineTo(pdf.page.width - MARGIN, y)
    .lineWidth(0.5)
    .stroke('#c9d0d7');
}
