import { buffer } from 'node:stream/consumers';
import { setImmediate } from 'node:timers/promises';
import PDFDocument from 'pdfkit';
import { inBrackets } from '../../../policy/sweeps/label-code.ts';
import { drawBarcode, drawGs1 } from '../pdf/barcode.ts';
import { type Pdf, printable, type Style, styledFor } from '../pdf/style.ts';
import { type Label, labelText } from './label.ts';

// Ten labels of 99.1 by 57 mm on A4, in points.
const [COLUMNS, ROWS] = [2, 5];
const [WIDTH, HEIGHT] = [281, 161.6];
const [LEFT, TOP, GUTTER] = [13, 17, 7];
const PADDING = 14;

export async function renderLabelSheet(labels: Label[], currency: string, issued_at: Date): Promise<Buffer> {
  const info = { Title: 'Markdown labels', Creator: 'Makegood', CreationDate: issued_at };
  const pdf = new PDFDocument({ size: 'A4', margin: 0, autoFirstPage: false, info });
  const bytes = buffer(pdf);
  for (const [index, label] of labels.entries()) {
    const place = index % (COLUMNS * ROWS);
    if (place === 0) {
      // Tills share this thread.
      await setImmediate();
      pdf.addPage();
    }
    const left = LEFT + (place % COLUMNS) * (WIDTH + GUTTER) + PADDING;
    drawLabel(pdf, label, currency, left, TOP + Math.floor(place / COLUMNS) * HEIGHT + PADDING);
  }
  pdf.end();
  return bytes;
}

function drawLabel(pdf: Pdf, label: Label, currency: string, left: number, top: number): void {
  const { name, was, now, date, code } = labelText(label, currency);
  const width = WIDTH - 2 * PADDING;
  const write = (style: Style, text: string, down: number) =>
    styledFor(text, pdf, style).text(printable(text), left, top + down, { width, height: 1, ellipsis: true });
  write('heading', name, 0);
  write('label', was, 19);
  write('title', now, 35);
  write('body', date, 60);
  write('small', code, 124);
  const gs1 = inBrackets(label.barcode);
  const box = { right: left + width, top: top + (gs1 || isPlain(label.barcode) ? 80 : 70), width };
  if (gs1) drawGs1(pdf, gs1, box);
  else drawBarcode(pdf, label.barcode, box);
}

/** Anything else may become a QR code, which is twice as tall. */
const isPlain = (barcode: string): boolean => /^[ -~]{1,29}$/.test(barcode);
