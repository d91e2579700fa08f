import { inspect } from 'node:util';
import { fileTypeFromBuffer } from 'file-type';
import { Refusal } from '../../policy/refusal.ts';
import type { PhotoMeasures } from '../../policy/returns/photo-quality.ts';
import { type ImageFormat, normaliseImage } from './images.ts';
import { openPdf } from './off-thread.ts';
import { measurePhoto } from './photo-measures.ts';
import { isOfficeContainer, refuseOfficeContainer, whyNoText } from './table/file-kind.ts';

export { MAX_IMAGE_PIXELS } from './pixel-budget.ts';
export const MAX_UPLOAD_BYTES = 25 * 2 ** 20;

export interface PreparedUpload {
  bytes: Buffer;
  content_type: string;
  kind: 'image' | 'pdf' | 'table';
  /** Images only. */
  measures?: PhotoMeasures;
}

const IMAGE_FORMATS: Record<string, ImageFormat> = { jpg: 'JPEG', png: 'PNG', webp: 'WebP', heic: 'HEIC' };
const ACCEPTED = 'Send a JPEG, PNG, WebP or HEIC photo, a PDF, or a CSV or XLSX table';
/** What tills, browsers and curl call a CSV file. */
const TABLE_LABEL = /^(|.*csv|text\/plain|text\/.*-separated-values|.*excel|.*octet-stream|.*form-urlencoded)$/;

/** Turns an upload into what we store, or throws a `Refusal` that says what is wrong with it. */
export async function prepareUpload(bytes: Buffer, declared_type: string): Promise<PreparedUpload> {
  if (bytes.length === 0) throw invalid('The file is empty');
  if (bytes.length > MAX_UPLOAD_BYTES) {
    throw new Refusal('too_large', `The file is over the limit of ${MAX_UPLOAD_BYTES / 2 ** 20} MB`);
  }

  const signature = await fileTypeFromBuffer(bytes).catch(refuseAsDamaged('file'));
  const format = signature && IMAGE_FORMATS[signature.ext];
  if (format) return prepareImage(bytes, format);
  if (signature?.ext === 'pdf') return preparePdf(bytes);
  if (signature?.ext === 'xlsx') {
    // A ZIP archive ends with its directory.
    if (!bytes.subarray(-(2 ** 16)).includes('PK\x05\x06')) throw damaged('XLSX file');
    return { bytes, content_type: signature.mime, kind: 'table' };
  }

  // Text comes before the other signatures, or a table that starts with "GIFT CARD" would be a GIF.
  if (isOfficeContainer(bytes)) throw refuseOfficeContainer(bytes);
  const no_text = whyNoText(bytes);
  if (no_text === 'binary') {
    throw invalid(
      `${signature ? `${signature.ext.toUpperCase()} files are not accepted` : 'The file is damaged or of an unknown type'}. ${ACCEPTED}`,
    );
  }
  if (no_text === 'markup') throw invalid(`HTML, SVG, XML and RTF files are not accepted. ${ACCEPTED}`);
  const label = declared_type.replace(/;.*/s, '').trim().toLowerCase();
  if (!TABLE_LABEL.test(label)) throw invalid(`The file was sent as ${label} but holds plain text. ${ACCEPTED}`);
  return { bytes, content_type: 'text/csv', kind: 'table' };
}

async function prepareImage(bytes: Buffer, format: ImageFormat): Promise<PreparedUpload> {
  const { jpeg, original } = await normaliseImage(bytes, format).catch(refuseAsDamaged(`${format} image`));
  const measures = { ...original, ...(await measurePhoto(jpeg)) };
  return { bytes: jpeg, content_type: 'image/jpeg', kind: 'image', measures };
}

async function preparePdf(bytes: Buffer): Promise<PreparedUpload> {
  // The parser would salvage the start of a truncated file, so the end marker is checked first.
  if (bytes.lastIndexOf('%%EOF') < bytes.lastIndexOf('endobj')) throw damaged('PDF');
  await openPdf(bytes).catch(refuseAsDamaged('PDF'));
  return { bytes, content_type: 'application/pdf', kind: 'pdf' };
}

const invalid = (why: string): Refusal => new Refusal('invalid', why);
const damaged = (what: string): Refusal => invalid(`The ${what} is damaged or incomplete. Send it again`);

const refuseAsDamaged =
  (what: string) =>
  (error: unknown): never => {
    if (error instanceof Refusal) throw error;
    if (inspect(error).includes('PasswordException'))
      throw invalid(`The ${what} is locked with a password. Send it without one`);
    throw damaged(what);
  };
