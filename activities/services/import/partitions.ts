import { createHash, randomUUID } from 'node:crypto';
import { type FileHandle, open, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const FLUSH_AT = 10_000;

type Keyed<Item> = [key: string, item: Item];

/**
 * Splits items into `count` parts so that equal keys share a part, however far apart they come.
 * With several parts they wait in temporary files, so memory need only hold one part at a time.
 */
export async function* partition<Item>(
  items: AsyncIterable<Keyed<Item>>,
  count: number,
): AsyncGenerator<AsyncIterable<Keyed<Item>>> {
  if (count <= 1) {
    yield items;
    return;
  }
  const parts: { file: FileHandle; pending: string[] }[] = [];
  const flush = () => Promise.all(parts.map(({ file, pending }) => file.appendFile(pending.splice(0).join(''))));
  try {
    while (parts.length < count) parts.push({ file: await namelessFile(), pending: [] });
    let seen = 0;
    for await (const keyed of items) {
      const index = createHash('sha1').update(keyed[0]).digest().readUInt32BE() % count;
      parts[index]?.pending.push(`${JSON.stringify(keyed)}\n`);
      if (++seen % FLUSH_AT === 0) await flush();
    }
    await flush();
    for (const { file } of parts) yield readBack(file);
  } finally {
    await Promise.all(parts.map(({ file }) => file.close()));
  }
}

/** Rows hold personal data. A file without a name goes when the process does, even after `kill -9`. */
async function namelessFile(): Promise<FileHandle> {
  const path = join(tmpdir(), `makegood-import-${randomUUID()}`);
  const file = await open(path, 'wx+', 0o600);
  await unlink(path);
  return file;
}

async function* readBack<Item>(file: FileHandle): AsyncGenerator<Keyed<Item>> {
  for await (const line of file.readLines({ start: 0 })) yield JSON.parse(line) as Keyed<Item>;
}
