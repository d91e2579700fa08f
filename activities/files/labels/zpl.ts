import { inBrackets } from '../../../policy/sweeps/label-code.ts';
import { type Label, labelText } from './label.ts';

/** What fits the label in bars two dots wide, and has no character that Code 128 reads as a command. */
const FITS_CODE_128 = /^[\w ./-]{1,21}$/;

const hex = (character: string): string => `_${character.charCodeAt(0).toString(16).padStart(2, '0').toUpperCase()}`;

/** `^` and `~` would begin a command, and after `^FH` an `_` begins a byte in hexadecimal. */
// oxlint-disable-next-line no-control-regex -- a printer obeys these too
const field = (text: string): string => `^FH^FD${text.replaceAll(/[_^~\\\x00-\x1f]/g, hex)}^FS`;

const line = (top: number, size: number, text: string): string => `^FO24,${top}^A0N,${size},${size}${field(text)}`;

/** With a lot of seven characters. */
const LONGEST_GS1_128 = 33;

function symbolFor(code: string): string {
  const gs1 = inBrackets(code);
  // Mode D, and `#1` in a Data Matrix, put first the character that says "GS1".
  if (gs1)
    return code.length <= LONGEST_GS1_128
      ? `^FO24,240^BY2^BCN,100,N,N,N,D^FD${gs1}^FS`
      : `^FO440,200^BXN,6,200,,,,#^FD#1${code}^FS`;
  return FITS_CODE_128.test(code)
    ? `^FO34,240^BY2^BCN,100,N,N,N${field(code)}`
    : `^FO420,180^BQN,2,3${field(`MA,${code}`)}`;
}

/** For labels of 3 by 2 inches at 203 dpi. */
export const renderZpl = (labels: Label[], currency: string): string =>
  labels
    .map((label) => {
      const { name, was, now, date, code } = labelText(label, currency);

      const lines = [line(24, 30, name), line(68, 28, was), line(108, 60, now), line(184, 28, date)];
      return [
        '^XA',
        '^CI28',
        '^PW609',
        '^LL406',
        ...lines,
        symbolFor(label.barcode),
        line(360, 22, code),
        '^XZ',
        '',
      ].join('\n');
    })
    .join('');
