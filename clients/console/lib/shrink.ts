/** Somewhat over what the server keeps, so that it still judges sharpness on pixels of its own. */
const LONG_SIDE = 2048;

/** A 48-megapixel photo becomes 3, which is quicker to send and to decode. One that the browser cannot read goes as it is. */
export async function shrinkPhoto(photo: File): Promise<Blob> {
  const picture = photo.type.startsWith('image/') && (await createImageBitmap(photo).catch(() => null));
  if (!picture) return photo;
  const scale = LONG_SIDE / Math.max(picture.width, picture.height);
  const [width, height] = [Math.round(picture.width * scale), Math.round(picture.height * scale)];
  const canvas = scale < 1 ? Object.assign(document.createElement('canvas'), { width, height }) : null;
  const context = canvas?.getContext('2d');
  if (context) {
    Object.assign(context, { fillStyle: 'white', imageSmoothingQuality: 'high' });
    context.fillRect(0, 0, width, height);
    context.drawImage(picture, 0, 0, width, height);
  }
  picture.close();
  if (!canvas || !context) return photo;
  return new Promise((resolve) => canvas.toBlob((shrunk) => resolve(shrunk ?? photo), 'image/jpeg', 0.92));
}
