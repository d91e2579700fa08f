import { getBOMEncoding, normalizeEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { Refusal, refuseField } from '../../../policy/refusal.ts';

// Uploads and the reader both ask here, so that they take the same files.

/** Enough of a file to tell what it is, unless it `isOfficeContainer`. */
export const OPENING_BYTES = 4096;

export const isWorkbook = (start: Buffer): boolean => start.toString('latin1', 0, 4) === 'PK\x03\x04';

/** Excel keeps both an old workbook and a locked one in this. */
export const isOfficeContainer = (start: Buffer): boolean => start.toString('hex', 0, 4) === 'd0cf11e0';

export const refuseOfficeContainer = (bytes: Buffer): Refusal =>
  new Refusal(
    'invalid',
    bytes.includes('EncryptedPackage', 0, 'utf16le')
      ? 'The workbook is locked with a password. Save it without one.'
      : 'The file is in an old Office format, such as .xls. Save it as .xlsx or "CSV UTF-8".',
  );

export function encodingOf(start: Buffer, named = 'utf-8'): string {
  const encoding = getBOMEncoding(start) ?? normalizeEncoding(named);
  if (encoding && encoding !== 'replacement') return encoding;
  throw refuseField('encoding', 'must be the name of an encoding, such as windows-1252');
}

/** Why the file holds no rows of text, if that is plain from its start. */
export function whyNoText(start: Buffer, named?: string): 'binary' | 'markup' | undefined {
  const text = new TextDecoder(encodingOf(start, named)).decode(start.subarray(0, OPENING_BYTES));
  // oxlint-disable-next-line no-control-regex -- these are what tells binary from a first line of text
  if (/^.*[\x00-\x08\x0e-\x19]/.test(text)) return 'binary';
  return /^\s*(<|\{\\rtf)/.test(text) ? 'markup' : undefined;
}
