import { expect, test } from 'vitest';
import { prepareUpload } from '../../../../activities/files/uploads.ts';
import { read } from './read.ts';

const TEXT = 'sku;name;price\nA;Crème € 1;1,29';
const WESTERN = Buffer.from(TEXT.replace('€', '\x80'), 'latin1');
const UNICODE = Buffer.from(`\ufeff${TEXT}`, 'utf16le');
const office = (stream) =>
  Buffer.concat([Buffer.from('d0cf11e0a1b11ae1', 'hex'), Buffer.alloc(5000), Buffer.from(stream, 'utf16le')]);

test.for([
  [WESTERN, 'windows-1252'],
  [WESTERN, 'Latin1'],
  [UNICODE, undefined],
  [Buffer.from(UNICODE).swap16(), undefined],
  [Buffer.from(`\ufeff${TEXT}`), 'windows-1252'],
])(
  'a named encoding or a byte-order mark gives the same text, and the upload takes it: %#',
  async ([bytes, encoding]) => {
    expect((await read(bytes, { encoding })).results).toEqual([{ sku: 'A', name: 'Crème € 1', price: 129 }]);
    expect((await prepareUpload(bytes, 'text/csv')).kind).toBe('table');
  },
);

test('an encoding is never guessed, and must be one', async () => {
  await expect(read(WESTERN)).rejects.toMatchObject({ problems: [{ field: 'encoding' }] });
  await expect(read(WESTERN, { encoding: 'dutch' })).rejects.toThrow('must be the name of an encoding');
});

test.for([
  ['EncryptedPackage', 'locked with a password'],
  ['Workbook', 'old Office format'],
])('the upload and the reader say the same of a workbook with %s', async ([stream, cause]) => {
  await expect(read(office(stream))).rejects.toThrow(cause);
  await expect(prepareUpload(office(stream), '')).rejects.toThrow(cause);
});
