# A Dutch shoe chain. Whatever is left out takes its default; `makegood policy show` prints the whole.
name: Sallie
currency: EUR
time_zone: Europe/Amsterdam
locale: nl-NL

returns:
  window_days: 30
  require_unworn: true
  ineligible_categories: [gift-cards, custom-made]
  cap_minor: 15000
  search_by_card: true
  hold_ttl: 48h
  warranty_days: 730
  defect_confidence: 0.85

payments:
  goodwill_limit_minor: 2500
  cash_step_minor: 5

# The company is made up.
books:
  seller:
    legal_name: Sallie Schoenen B.V.
    tax_id: NL000099998B57
    registration_id: '99999998'
    address: { line1: Voorbeeldkade 1, postal_code: 1011 AA, city: Amsterdam, country: NL }

messages:
  channels: [sms, email]
