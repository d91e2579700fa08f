name: Square catalogue
kind: products
recognised_by: [Token, Item Name, Variation Name, Price]
derive_skus: true
add_missing: true
column_map:
  sku: SKU
  name: '{Item Name} - {Variation Name}'
  price: Price
  cost: Default Unit Cost
  barcode: GTIN
  category: [Reporting Category, Categories, Category]
  style_id: Item Name
  supplier_id: Default Vendor Name
  option1_name: Option Name 1
  option1_value: [Option Value 1, Variation Name]
  option2_name: Option Name 2
  option2_value: Option Value 2
# The till asks for the price of these.
skip_rows: { Price: [variable, ''] }
value_map:
  Variation Name: { Regular: '', Regular Price: '' }
