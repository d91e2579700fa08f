name: Shopify inventory
kind: stock
recognised_by: [Handle, SKU, Location, [Available (not editable), Available, On hand (current), On hand]]
derive_skus: true
add_missing: true
column_map:
  sku: SKU
  name: '{Title} - {Option1 Value} / {Option2 Value} / {Option3 Value}'
  location_id: Location
  # What is on hand includes goods that are sold and not yet sent.
  on_hand: [Available (not editable), Available, On hand (current), On hand]
carry_down: { by: Handle, headings: [Title] }
skip_rows:
  Available (not editable): [not stocked]
  Available: [not stocked]
  On hand (current): [not stocked]
  On hand: [not stocked]
value_map:
  Option1 Value: { Default Title: '' }
  on_hand: { '-*': '0' }
