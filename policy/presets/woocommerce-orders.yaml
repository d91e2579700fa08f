# WooCommerce exports no order lines by itself. These are the usual columns of its Advanced Order Export plugin.
name: WooCommerce orders
kind: orders
recognised_by: [Order Number, Order Status, Item Cost, Order Total Amount]
derive_skus: true
any_tender: true
column_map:
  order_id: Order Number
  sku: SKU
  name: [Item Name, Product Name]
  qty: [Quantity, Quantity (- Refund)]
  kept_qty: Quantity (- Refund)
  refunded_qty: Quantity (Refunded)
  # This is after any coupon, which the order's total shows.
  unit_price: Item Cost
  placed_at: Order Date
  shipped_at: Completed Date
  status: Order Status
  payment_status: Order Status
  payment_method: [Payment Method Title, Payment Method]
  refunded: Order Refund Amount
  currency: Currency
  order_discount: Cart Discount Amount
  shipping: Order Shipping Amount
  order_tax: Order Total Tax Amount
  order_total: Order Total Amount
  customer_name: '{First Name (Billing)} {Last Name (Billing)}'
  email: Email (Billing)
  phone: Phone (Billing)
  address_line1: [Address 1&2 (Shipping), Address 1&2 (Billing)]
  city: [City (Shipping), City (Billing)]
  region: State Code (Shipping)
  postal_code: [Postcode (Shipping), Postcode (Billing)]
  country: [Country Code (Shipping), Country Code (Billing)]
carry_down: { headings: [Order Number] }
value_map:
  status:
    {
      '*pending*': placed,
      '*hold': placed,
      '*draft': placed,
      '*failed': cancelled,
      '*processing': placed,
      '*completed': delivered,
      '*cancelled': cancelled,
      '*refunded': refunded,
    }
  payment_status:
    {
      '*pending*': unpaid,
      '*hold': unpaid,
      '*draft': unpaid,
      '*failed': voided,
      '*processing': paid,
      '*completed': paid,
      '*cancelled': voided,
      '*refunded': refunded,
    }
defaults: { channel: online, payment_method: other }
