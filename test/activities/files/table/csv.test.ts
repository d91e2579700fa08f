import { mkdtemp, rm, truncate, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { openTable, TABLE_LIMITS } from '../../../../activities/files/table/index.ts';
import { COLUMNS, DUTCH, read } from './read.ts';

const CLEAN = 'sku,name,price,expiry_date\n00123,"Café, 12"" cup",1249.50,2024-03-01\n14620,Milk,0.99,2024-03-15\n';
const EXPECTED = [
  { sku: '00123', name: 'Café, 12" cup', price: 124950, expiry_date: '2024-03-01' },
  { sku: '14620', name: 'Milk', price: 99, expiry_date: '2024-03-15' },
];
const separatedBy = (separator) => CLEAN.replace(/,(?! )/g, separator);

async function scratchFile(content) {
  const folder = await mkdtemp(join(tmpdir(), 'table-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  await writeFile(join(folder, 'file'), content);
  return join(folder, 'file');
}

describe('a file as people save it', () => {
  it.each(
    Object.entries({
      'nothing odd': CLEAN,
      semicolons: separatedBy(';'),
      tabs: separatedBy('\t'),
      pipes: separatedBy('|'),
      'a sep= line': `sep=^\r\n${separatedBy('^')}`,
      'spaces after separators': separatedBy(', '),
      'a space after a closing quote': CLEAN.replace('Milk', '"Milk" '),
      'a byte-order mark': `\ufeff"sku"${CLEAN.slice(3)}`,
      'mixed line ends': CLEAN.replace('\n', '\r\n').replace('01\n', '01\r'),
      'empty rows': CLEAN.replaceAll('\n', '\n\n  \n,,,\n'),
      'a title that has separators and a column name': `Stock; March, 2024\nSKU,all\n\n${CLEAN}`,
      'headers as words': CLEAN.replace(/.*/, 'Article ,NAME,Price (€),Expiry Date'),
      'a repeated header': CLEAN.replace('14620', 'SKU,Name,Price,Expiry date\n14620'),
      'a trailing separator': CLEAN.replace(/(\d)\n/g, '$1,\n'),
      'decomposed accents': CLEAN.normalize('NFD'),
      'a line break in a cell': CLEAN.replace('Café, ', 'Café,\r\n'),
      'an id kept as a formula': CLEAN.replace('00123', '="00123"'),
      'Dutch notation':
        'sku;name;price;expiry_date\n00123;Café, 12" cup;€ 1.249,50;1-3-2024\n14620,0;Milk;0,99;15-3-2024',
      'minor units named in the header': CLEAN.replace('price', 'price_minor').replace(/\.(\d\d),/g, '$1,'),
    }),
  )('gives the same rows with %s', async (_, content) => {
    expect((await read(content)).results).toEqual(EXPECTED);
  });

  it('leaves out a totals row, and says so', async () => {
    expect(await read(`${CLEAN}Total,,1250.49,`)).toMatchObject({
      results: EXPECTED,
      row_count: 2,
      notes: ['Line 4 holds totals, and was left out.'],
    });
  });

  it('numbers lines as an editor does', async () => {
    const { lines } = await read('Title\r\n\r\nsku,name,price\r\nA,"two\r\nlines",1\r\n\r\nB,b,2');
    expect(lines).toEqual([4, 7]);
  });

  it('keeps characters whole across chunks, from a path', async () => {
    const name = '靴'.repeat(100);
    const table = await openTable(await scratchFile(`sku,name,price\n${`AB,${name},1\n`.repeat(2000)}`), {
      columns: COLUMNS,
      ...DUTCH,
    });
    const names = [];
    for await (const row of table.rows()) names.push(row.values.name);
    expect(names).toEqual(Array(2000).fill(name));
  });
});

describe('columns', () => {
  it('follows the map, and fills gaps from the defaults', async () => {
    const table = await read('Code,Name,Cost,Price\nA,Apple,0.10,9.99\nB,Pear,,9.99', {
      column_map: { sku: 'code', price: 'COST', name: '' },
      defaults: { price: '1,50', expiry_date: '2024-01-31' },
    });
    expect(table.results).toEqual([
      { sku: 'A', price: 10, expiry_date: '2024-01-31' },
      { sku: 'B', price: 150, expiry_date: '2024-01-31' },
    ]);
    expect(table).toMatchObject({ headings: { sku: 'Code', price: 'Cost' }, unread_headings: ['Name', 'Price'] });
  });

  it.each([
    ['Report\nsku;name;cost\nA;a;1', {}, 'no column price. The likeliest header is on line 2: "sku", "name", "cost"'],
    [CLEAN, { column_map: { name: 'Title' } }, 'no column "Title" (for name)'],
    [CLEAN, { column_map: { colour: 'name' } }, '"colour" is not one of sku, name, price, expiry_date'],
    [CLEAN, { defaults: { price: 'free' } }, 'defaults.price: "free" is not an amount in EUR'],
    ['sku,price,Price\nA,1,2', {}, 'two columns named "price"'],
    ['sku,Price ($)\nA,1', {}, 'no column price'],
  ])('refuses %j with %j', async (content, options, message) => {
    await expect(read(content, options)).rejects.toThrow(message);
  });
});

it('gives each unusable row its causes, and reads on', async () => {
  const { results } = await read('sku,name,price\n,a,n/a\nB,b,1,50\nC,c\nD,#REF!,1\nE,e\0,1\nF,f,2');
  expect(results).toEqual([
    'sku is empty; price has no value ("n/a")',
    'the header has 3 cells and this row has 4; put quotes around a value that holds the separator',
    'the header has 3 cells and this row has 2',
    'name "#REF!" is a spreadsheet error',
    'name "e\\u0000" holds a control character',
    { sku: 'F', name: 'f', price: 200 },
  ]);
});

describe('a file that cannot be read is refused before any row', () => {
  const open = (content) => openTable(Buffer.from(content), { columns: COLUMNS, ...DUTCH });
  const many = `sku,name,price\n${'A,a,1\n'.repeat(20_000)}`;

  it.each([
    ['empty', '', 'The file is empty'],
    ['Latin-1, far down', Buffer.from(`${many}B,Café,1\n`, 'latin1'), 'Name its encoding'],
    ['a picture', Buffer.from('GIF89a\x01\x00\x01\x00'), 'The file is no table'],
    ['an open quote', `${many}B,"big,1\nC,c,1\n`, 'Line 20002 opens a quote'],
    ['an open quote that swallows rows', 'sku,name,price\nA,"big,1\nB,"b",1\n', 'Line 2 opens a quote'],
    ['a long cell', `sku,name,price\nA,${'x'.repeat(40_000)},1`, 'Line 2 has a cell of more than 32767 characters'],
    ['an endless row', `${many}${','.repeat(2_000_000)}`, 'Line 20002 has more than 1048576 characters'],
  ])('%s', async (_, content, message) => {
    await expect(open(content)).rejects.toMatchObject({ name: 'Refusal', message: expect.stringContaining(message) });
  });

  it('too large, missing or a folder', async () => {
    const path = await scratchFile('');
    await truncate(path, TABLE_LIMITS.file_bytes + 1);
    const options = { columns: COLUMNS, ...DUTCH };
    await expect(openTable(path, options)).rejects.toMatchObject({ kind: 'too_large' });
    await expect(openTable(`${path}.csv`, options)).rejects.toMatchObject({ kind: 'not_found' });
    await expect(openTable(tmpdir(), options)).rejects.toThrow('is a folder');
  });
});
