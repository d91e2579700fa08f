import bwip from 'bwip-js';
import type { Pdf } from './style.ts';

const WIDEST_BAR = 1.2;
/** 0.25 mm in points: finer bars do not survive an office printer. */
const FINEST_BAR = 0.71;
const BAR_HEIGHT = 38;
export const QR_SIDE = 76;

/**
 * Draws `text` in the right of the box and returns the height used. It is Code 128, which every till reads,
 * unless the text is too long for the box or is not ASCII: then it is a QR code.
 */
export function drawBarcode(pdf: Pdf, text: string, box: { right: number; top: number; width: number }): number {
  const [linear] = /^[ -~]{1,80}$/.test(text) ? bwip.raw({ bcid: 'code128', text }) : [];
  if (linear && 'sbs' in linear) {
    const modules = linear.sbs.reduce((sum, stripe) => sum + stripe, 0);
    const unit = Math.min(WIDEST_BAR, box.width / modules);
    if (unit >= FINEST_BAR) {
      let left = box.right - modules * unit;
      for (const [at, stripe] of linear.sbs.entries()) {
        if (at % 2 === 0) pdf.rect(left, box.top, stripe * unit, BAR_HEIGHT);
        left += stripe * unit;
      }
      pdf.fill('black');
      return BAR_HEIGHT;
    }
  }

  return drawQrCode(pdf, text, box);
}

export const qrCodeSvg = (text: string): string => bwip.toSVG({ bcid: 'qrcode', text });

export function drawQrCode(pdf: Pdf, text: string, box: { right: number; top: number }): number {
  // ECI 26 declares UTF-8; without it a scanner guesses the encoding.
  const [matrix] = bwip.raw({ bcid: 'qrcode', text: `^ECI000026${text.replaceAll('^', '^^')}`, parsefnc: true });
  if (!matrix || !('pixs' in matrix)) throw new Error('The barcode library returned no QR code');
  const unit = QR_SIDE / matrix.pixx;
  for (const [at, dark] of matrix.pixs.entries()) {
    const [column, row] = [at % matrix.pixx, Math.floor(at / matrix.pixx)];
    if (dark) pdf.rect(box.right - QR_SIDE + column * unit, box.top + row * unit, unit, unit);
  }
  pdf.fill('black');
  return QR_SIDE;
}
