import decodeHeic from 'heic-decode';
import sharp from 'sharp';
import { toJpeg } from './jpeg.ts';

/** Runs in a thread, so that the full-size pixels are never copied out of it. The decoder applies the file's own rotation. */
export default async function heicToJpegHere({ bytes, turn }: { bytes: Uint8Array; turn: number }): Promise<Buffer> {
  const { data, width, height } = await decodeHeic({ buffer: bytes });
  return toJpeg(sharp(data, { raw: { width, height, channels: 4 } }).rotate(turn));
}
