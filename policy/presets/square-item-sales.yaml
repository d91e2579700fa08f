name: Square item sales
kind: orders
recognised_by: [Item, Qty, Gross Sales, Transaction ID]
derive_skus: true
add_missing: true
column_map:
  order_id: Transaction ID
  sku: SKU
  name: '{Item} - {Price Point Name}'
  qty: Qty
  line_total: Gross Sales
  line_discount: Discounts
  added_tax: Tax
  line_kind: Itemization Type
  type: Event Type
  placed_at: '{Date} {Time}'
  location_id: Location
  # Most of these files do not say how a sale was paid.
  payment_method: Card Brand
  card_last_four: PAN Suffix
  provider_ref: Payment ID
  customer_id: Customer ID
  customer_name: Customer Name
ignored_headings: [Net Sales, Fulfillment Note]
value_map:
  Price Point Name: { Regular: '', Regular Price: '' }
  payment_method: { '*': card }
  line_kind: { '*gift card*': gift_card, '*': '' }
defaults: { payment_method: other }
