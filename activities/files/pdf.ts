import { buffer } from 'node:stream/consumers';
import { DateTime } from 'luxon';
import PDFDocument from 'pdfkit';
import { drawBarcode, drawQrCode, QR_SIDE } from './pdf/barcode.ts';
import { contentWidth, makeRoom, MARGIN, type Pdf, printable, rule, SHADE, shareFonts, styled } from './pdf/style.ts';
import { drawFields, drawTable, type Table } from './pdf/tables.ts';

interface Photo {
  jpeg: Buffer;
  caption: string;
}

export type Section = { heading?: string } & (
  | { fields: [label: string, value: string][] }
  | { table: Table }
  | { text: string }
  | { qr_code: string }
  | { photos: Photo[] }
);

export interface BusinessDocument {
  title: string;
  issuer: string;
  /** Also printed as a barcode. */
  reference: string;
  issued_at: Date;
  /** The IANA zone that `issued_at` is shown in; UTC if left out. */
  time_zone?: string;
  sections: Section[];
  /** Small print, after the last section. */
  footer?: string;
}

const GAP = 16;
const BARCODE_WIDTH = 250;
const FOOTER_HEIGHT = 66;
const PHOTO_HEIGHT = 180;
/** A heading moves to the next page unless this much of its section fits below it. */
const SECTION_OPENING = 70;

/** Renders an A4 PDF. The same document always gives the same bytes, so a retried activity changes nothing. */
export async function renderDocument(doc: BusinessDocument): Promise<Buffer> {
  const pdf = new PDFDocument({
    size: 'A4',
    margins: { top: MARGIN, left: MARGIN, right: MARGIN, bottom: FOOTER_HEIGHT },
    bufferPages: true,
    info: {
      Title: `${doc.title} ${doc.reference}`,
      Author: doc.issuer,
      Creator: 'Makegood',
      CreationDate: doc.issued_at,
    },
  });
  shareFonts(pdf);
  drawLetterhead(pdf, doc);
  for (const section of doc.sections) drawSection(pdf, section);
  if (doc.footer) styled(pdf, 'small').text(printable(doc.footer), MARGIN, pdf.y + GAP, { width: contentWidth(pdf) });
  numberPages(pdf, doc);
  pdf.end();
  return buffer(pdf);
}

function drawLetterhead(pdf: Pdf, doc: BusinessDocument): void {
  const right = pdf.page.width - MARGIN;
  const barcodeHeight = drawBarcode(pdf, doc.reference, { right, top: MARGIN + 4, width: BARCODE_WIDTH });
  styled(pdf, 'body').text(printable(doc.reference), right - BARCODE_WIDTH, MARGIN + barcodeHeight + 12, {
    width: BARCODE_WIDTH,
    align: 'right',
  });
  const belowBarcode = pdf.y;

  const width = contentWidth(pdf) - BARCODE_WIDTH - GAP;
  const issued = DateTime.fromJSDate(doc.issued_at, { zone: doc.time_zone ?? 'utc' }).setLocale('en-GB');
  styled(pdf, 'issuer').text(printable(doc.issuer), MARGIN, MARGIN, { width });
  styled(pdf, 'title').text(printable(doc.title), { width, lineGap: -2 });
  styled(pdf, 'label').text(`Issued ${issued.toFormat('d MMMM yyyy, HH:mm ZZZZ')}`, MARGIN, pdf.y + 4, { width });

  pdf.y = Math.max(pdf.y, belowBarcode) + 10;
  pdf.rect(MARGIN, pdf.y, contentWidth(pdf), 1.5).fill('black');
}

function drawSection(pdf: Pdf, section: Section): void {
  const width = contentWidth(pdf);
  pdf.y += GAP;
  makeRoom(pdf, SECTION_OPENING + ('photos' in section ? PHOTO_HEIGHT : 0));
  if (section.heading) {
    styled(pdf, 'heading').text(printable(section.heading), MARGIN, pdf.y, { width });
    pdf.y += 4;
  }

  if ('fields' in section) drawFields(pdf, section.fields);
  else if ('table' in section) drawTable(pdf, section.table);
  else if ('qr_code' in section) pdf.y += drawQrCode(pdf, section.qr_code, { right: MARGIN + QR_SIDE, top: pdf.y });
  else if ('photos' in section) drawPhotos(pdf, section.photos);
  else styled(pdf, 'body').text(printable(section.text), MARGIN, pdf.y, { width });
}

function drawPhotos(pdf: Pdf, photos: Photo[]): void {
  const width = (contentWidth(pdf) - GAP) / 2;
  for (let first = 0; first < photos.length; first += 2) {
    const pair = photos.slice(first, first + 2);
    const captionHeights = pair.map(({ caption }) =>
      styled(pdf, 'small').heightOfString(printable(caption), { width }),
    );
    const height = PHOTO_HEIGHT + 4 + Math.max(...captionHeights);
    makeRoom(pdf, height);
    const top = pdf.y;
    for (const [column, { jpeg, caption }] of pair.entries()) {
      const left = MARGIN + column * (width + GAP);
      pdf.rect(left, top, width, PHOTO_HEIGHT).fill(SHADE);
      pdf.image(jpeg, left, top, { fit: [width, PHOTO_HEIGHT], align: 'center', valign: 'center' });
      styled(pdf, 'small').text(printable(caption), left, top + PHOTO_HEIGHT + 4, { width });
    }
    pdf.y = top + height + GAP / 2;
  }
}

function numberPages(pdf: Pdf, doc: BusinessDocument): void {
  const { count } = pdf.bufferedPageRange();
  for (let page = 0; page < count; page++) {
    pdf.switchToPage(page);
    const top = pdf.page.maxY() + GAP;
    // A stated height stops pdfkit from starting a new page for text in the bottom margin.
    const line = { width: contentWidth(pdf), height: 14, ellipsis: true };
    rule(pdf, top - 4);
    styled(pdf, 'small')
      .text(printable(`${doc.reference} · ${doc.issuer}`), MARGIN, top, { ...line, width: line.width - 80 })
      .text(`Page ${page + 1} of ${count}`, MARGIN, top, { ...line, align: 'right' });
  }
}
