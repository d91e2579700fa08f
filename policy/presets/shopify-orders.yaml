name: Shopify orders
kind: orders
recognised_by: [Name, Financial Status, Lineitem quantity, Lineitem price]
derive_skus: true
add_missing: true
any_tender: true
column_map:
  order_id: Name
  sku: Lineitem sku
  name: Lineitem name
  qty: Lineitem quantity
  unit_price: Lineitem price
  line_discount: Lineitem discount
  line_kind: Lineitem name
  taxable: Lineitem taxable
  placed_at: Created at
  shipped_at: Fulfilled at
  cancelled_at: Cancelled at
  status: Fulfillment Status
  payment_status: Financial Status
  payment_method: Payment Method
  refunded: Refunded Amount
  location_id: Location
  channel: Source
  receipt_number: Receipt Number
  currency: Currency
  discounted_subtotal: Subtotal
  order_discount: Discount Amount
  shipping: Shipping
  order_tax: Taxes
  tax_name: Tax 1 Name
  order_total: Total
  customer_name: [Billing Name, Shipping Name]
  email: Email
  phone: [Phone, Billing Phone, Shipping Phone]
  address_line1: [Shipping Address1, Shipping Street]
  address_line2: Shipping Address2
  city: Shipping City
  region: Shipping Province
  postal_code: Shipping Zip
  country: Shipping Country
carry_down: { by: Name, headings: [Fulfillment Status] }
value_map:
  status: { '': unfulfilled }
  channel: { pos: store, '*': online }
  line_kind: { tip: tip, gift card: gift_card, gift card - *: gift_card, '*': '' }
defaults: { channel: online, payment_method: other }
