# A large US retailer's contact centre.
name: Harborline
currency: USD
time_zone: America/New_York
locale: en-US

returns:
  window_days: 30
  warranty_days: 30
  ineligible_categories: [gift-cards, final-sale, personalized]
  cap_minor: 50000

payments:
  goodwill_limit_minor: 5000

conversations:
  defective: { label_paid_by: shop, refund_on: confirmation }
  changed_mind: { label_paid_by: customer, refund_on: arrival }

# The company is made up.
books:
  seller:
    legal_name: Harborline Retail, Inc.
    tax_id: 00-0000001
    address: { line1: 1 Example Wharf, postal_code: '02110', city: Boston, region: MA, country: US }

messages:
  channels: [email, sms]
  unprompted: conversation
