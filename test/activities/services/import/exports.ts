// Made-up rows under the headings that other systems export.

/** Rows as objects, under the headings of all of them. */
export function csvOf(rows) {
  const headings = [...new Set(rows.flatMap((row) => Object.keys(row)))];
  const cell = (value = '') => (/[",\n]/.test(value) ? `"${String(value).replaceAll('"', '""')}"` : value);
  return [headings, ...rows.map((row) => headings.map((heading) => row[heading]))].map((cells) =>
    cells.map((one) => cell(one)).join(),
  );
}

const AT = new Date(Date.now() - 5 * 86_400_000).toISOString().slice(0, 10);
export const SOLD_ON = AT;

/** The order's own cells stand on its first row only. Each line is `[name, quantity, price, sku, more]`. */
export const shopifyOrder = (Name, cells, ...lines) =>
  lines.map(([name, qty, price, sku, more], index) => ({
    Name,
    Email: 'mila@example.com',
    ...(index === 0 && {
      'Financial Status': 'paid',
      'Fulfillment Status': 'fulfilled',
      'Fulfilled at': `${AT} 12:00:00 +0100`,
      Currency: 'EUR',
      Shipping: '0.00',
      'Shipping Address1': 'Singel 4',
      'Shipping City': 'Leiden',
      'Shipping Zip': "'2311 AB",
      'Shipping Country': 'NL',
      'Payment Method': 'Shopify Payments',
      'Refunded Amount': '0.00',
      Source: 'web',
      ...cells,
    }),
    'Created at': `${AT} 09:00:00 +0100`,
    'Lineitem quantity': qty,
    'Lineitem name': name,
    'Lineitem price': price,
    'Lineitem sku': sku,
    'Lineitem fulfillment status': 'fulfilled',
    ...more,
  }));

export const SHOPIFY_PRODUCTS = csvOf([
  {
    Handle: 'polder',
    Title: 'Polder boot',
    Vendor: 'Klomp & Co',
    Type: 'Boots',
    'Option1 Name': 'Size',
    'Option1 Value': '40',
    'Option2 Name': 'Colour',
    'Option2 Value': 'Tan',
    'Variant SKU': 'POL-40',
    'Variant Price': '120.00',
    'Variant Barcode': "'0871000000040",
    'Cost per item': '48.00',
    'Gift Card': 'false',
    Status: 'active',
  },
  { Handle: 'polder', 'Option1 Value': '41', 'Option2 Value': 'Tan', 'Variant Price': '120.00' },
  { Handle: 'polder', 'Image Src': 'https://cdn.example/polder.jpg' },
  {
    Handle: 'brush',
    Title: 'Shoe brush',
    Vendor: 'Klomp & Co',
    Type: 'Care',
    'Option1 Name': 'Title',
    'Option1 Value': 'Default Title',
    'Variant Price': '6.50',
  },
  {
    Handle: 'voucher',
    Title: 'Voucher',
    Type: 'Other',
    'Variant SKU': 'VOUCHER',
    'Variant Price': '25.00',
    'Gift Card': 'true',
  },
]);
