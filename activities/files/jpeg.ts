import sharp, { type Sharp } from 'sharp';

/** The model scales anything larger down to this itself. */
const STORED_LONG_SIDE = 1568;

// No picture is read twice, so its cache would only hold on to memory.
sharp.cache(false);

export const toJpeg = (image: Sharp): Promise<Buffer> =>
  image
    .autoOrient()
    .resize(STORED_LONG_SIDE, STORED_LONG_SIDE, { fit: 'inside', withoutEnlargement: true })
    .flatten({ background: 'white' })
    .jpeg({ quality: 85 })
    .toBuffer();
