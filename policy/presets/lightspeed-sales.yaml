# The sales ledger of Lightspeed Retail (X-Series), once Vend.
name: Lightspeed sales
kind: orders
recognised_by: [Receipt Number, Line Type, Quantity, Total, Details]
derive_skus: true
add_missing: true
any_tender: true
column_map:
  order_id: Receipt Number
  placed_at: Date
  location_id: Outlet
  customer_id: Customer Code
  customer_name: Customer Name
  sku: Sku
  name: Details
  qty: Quantity
  line_total: Total
  included_tax: Sales Tax
  line_kind: Sku
  status: Status
  payment_status: Status
  order_total: Total
  payment_method: Details
  payment_amount: Paid
row_kinds:
  - { where: { Line Type: [Sale] }, columns: [placed_at, status, payment_status, order_total] }
  - { where: { Line Type: [Sale Line] }, columns: [placed_at, sku, name, qty, line_total, included_tax, line_kind] }
  - { where: { Line Type: [Payment] }, columns: [payment_method, payment_amount] }
value_map:
  customer_id: { WALKIN: '' }
  line_kind: { vend-discount: fee, vend-internal-gift-card: gift_card, '*': '' }
  status: { '*closed': delivered, voided: cancelled, '*': placed }
  payment_status: { '*closed': paid, awaiting*: paid, voided: voided, '*': unpaid }
defaults: { payment_method: other }
