import bwip from 'bwip-js';
import type { Pdf } from './style.ts';

const WIDEST_BAR = 1.2;
/** 0.25 mm in points: finer bars do not survive an office printer. */
const FINEST_BAR = 0.71;
const BAR_HEIGHT = 38;
export const QR_SIDE = 76;

type Box = { right: number; top: number; width: number };
type Barcode = { bcid: string; text: string; parsefnc?: boolean };

/**
 * Draws `text` in the right of the box and returns the height used. It is Code 128, which every till reads,
 * unless the text is too long for the box or is not ASCII: then it is a QR code.
 */
export const drawBarcode = (pdf: Pdf, text: string, box: Box): number =>
  (/^[ -~]{1,80}$/.test(text) && drawBars(pdf, { bcid: 'code128', text }, box)) || drawQrCode(pdf, text, box);

/** `text` has its field numbers in brackets. It is a Data Matrix where GS1-128 is too wide. */
export const drawGs1 = (pdf: Pdf, text: string, box: Box): number =>
  drawBars(pdf, { bcid: 'gs1-128', text }, box) || drawMatrix(pdf, { bcid: 'gs1datamatrix', text }, box, BAR_HEIGHT);

/** Zero if they do not fit. */
function drawBars(pdf: Pdf, symbol: Barcode, box: Box): number {
  const [linear] = bwip.raw(symbol);
  if (!linear || !('sbs' in linear)) return 0;
  const modules = linear.sbs.reduce((sum, stripe) => sum + stripe, 0);
  const unit = Math.min(WIDEST_BAR, box.width / modules);
  if (unit < FINEST_BAR) return 0;
  let left = box.right - modules * unit;
  for (const [at, stripe] of linear.sbs.entries()) {
    if (at % 2 === 0) pdf.rect(left, box.top, stripe * unit, BAR_HEIGHT);
    left += stripe * unit;
  }
  pdf.fill('black');
  return BAR_HEIGHT;
}

export const qrCodeSvg = (text: string): string => bwip.toSVG({ bcid: 'qrcode', text });

// ECI 26 declares UTF-8; without it a scanner guesses the encoding.
export const drawQrCode = (pdf: Pdf, text: string, box: Omit<Box, 'width'>): number =>
  drawMatrix(pdf, { bcid: 'qrcode', text: `^ECI000026${text.replaceAll('^', '^^')}`, parsefnc: true }, box, QR_SIDE);

function drawMatrix(pdf: Pdf, symbol: Barcode, box: Omit<Box, 'width'>, side: number): number {
  const [matrix] = bwip.raw(symbol);
  if (!matrix || !('pixs' in matrix)) throw new Error('The barcode library returned no matrix');
  const unit = side / matrix.pixx;
  for (const [at, dark] of matrix.pixs.entries()) {
    const [column, row] = [at % matrix.pixx, Math.floor(at / matrix.pixx)];
    if (dark) pdf.rect(box.right - side + column * unit, box.top + row * unit, unit, unit);
  }
  pdf.fill('black');
  return side;
}
