import sharp from 'sharp';
import { openShop } from '../../support/shop.ts';
import { figure, timed } from '../rounds.ts';
import { peakMegabytes } from '../usage.ts';

const AT_ONCE = 8;

/** A progressive JPEG cannot be shrunk while it is read, so its decoder holds all 48 megapixels. */
export async function uploads(rig) {
  const site = await rig.openSite();
  const api = await site.api();
  const shop = await openShop({ db: site.db, url: api.url }, 'sallie');
  const noise = { type: 'gaussian', mean: 128, sigma: 40 };
  const small = await sharp({ create: { width: 800, height: 600, channels: 3, noise } })
    .png()
    .toBuffer();
  const photo = await sharp(small).resize(8000, 6000).jpeg({ progressive: true }).toBuffer();
  const ms = await timed(() => Promise.all(Array.from({ length: AT_ONCE }, () => shop.upload(photo))));
  return [
    figure('upload_memory', 'MB', [peakMegabytes(api.pid)], { at_most: 1000 }),
    figure('uploads_time', 'ms', [ms]),
  ];
}
