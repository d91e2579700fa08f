name: WooCommerce products
kind: products
recognised_by: [ID, Type, SKU, Name, Regular price]
derive_skus: true
column_map:
  sku: SKU
  name: Name
  price: [Sale price, Regular price]
  cost: Cost of goods
  barcode: GTIN, UPC, EAN, or ISBN
  category: Categories
  style_id: Parent
  option1_name: Attribute 1 name
  option1_value: Attribute 1 value(s)
  option2_name: Attribute 2 name
  option2_value: Attribute 2 value(s)
  option3_name: Attribute 3 name
  option3_value: Attribute 3 value(s)
carry_down: { by: Parent, from: [SKU, 'id:{ID}'], headings: [Categories] }
# Only their variations and parts are sold.
skip_rows: { Type: [variable*, grouped] }
