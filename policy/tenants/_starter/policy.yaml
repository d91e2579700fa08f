# Your rules. Whatever is left out has a default, which `makegood policy show` prints.
# After an edit, run `makegood policy apply` on this folder.
name: ''
currency: ''
time_zone: ''
locale: ''

returns:
  window_days: 30
  warranty_days: 365
  ineligible_categories: [gift-cards]
  # In minor units, such as cents. Up to this, an order's refunds need no person. At 0, a supervisor approves each.
  cap_minor: 0

payments:
  # The most goodwill that one order may get, in minor units.
  goodwill_limit_minor: 0

# As credit notes name the shop.
# books:
#   seller:
#     legal_name: Acme B.V.
#     tax_id: NL000099998B57
#     address: { line1: Kade 1, postal_code: 1011 AA, city: Amsterdam, country: NL }

# Where staff are alerted, by role. The admin's address serves every role that has none.
# messages:
#   staff_channels: { admin: { email: you@shop.example } }
