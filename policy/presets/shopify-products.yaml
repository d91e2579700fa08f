name: Shopify products
kind: products
# Shopify has renamed most headings. Both sets are in use.
recognised_by: [[Handle, URL handle], Title, [Variant Price, Price]]
derive_skus: true
add_missing: true
column_map:
  sku: [Variant SKU, SKU]
  # As an order's line names the variant.
  name: '{Title} - {Option1 Value} / {Option2 Value} / {Option3 Value}'
  price: [Variant Price, Price]
  cost: Cost per item
  barcode: [Variant Barcode, Variant Barcodes, Barcode]
  category: [Gift Card, Type, Product Category]
  style_id: [Handle, URL handle]
  supplier_id: Vendor
  option1_name: Option1 Name
  option1_value: Option1 Value
  option2_name: Option2 Name
  option2_value: Option2 Value
  option3_name: Option3 Name
  option3_value: Option3 Value
carry_down:
  by: [Handle, URL handle]
  headings: [Title, Vendor, Type, Product Category, Gift Card, Option1 Name, Option2 Name, Option3 Name]
# Such a row only adds an image.
skip_rows: { Variant Price: [''], Price: [''] }
value_map:
  Option1 Value: { Default Title: '' }
  Gift Card: { 'true': gift-cards, '*': '' }
