# Made-up goods, customers and sales for the demo.
suppliers:
  quayside: { name: Quayside Goods, email: claims@quayside.example }
stocked_at: [online, boston]
products:
  SKIFF:
    {
      name: Skiff rain jacket,
      price_minor: 12000,
      cost_minor: 5200,
      tax_rate_pct: 0,
      category: Foul-weather wear,
      supplier_id: quayside,
      sizes: [S, M, L, XL],
    }
  LANTERN:
    {
      name: Brass lantern,
      price_minor: 6450,
      cost_minor: 2500,
      tax_rate_pct: 0,
      category: Cabin goods,
      supplier_id: quayside,
    }
  DUFFEL:
    {
      name: Canvas duffel,
      price_minor: 8900,
      cost_minor: 3300,
      tax_rate_pct: 0,
      category: Cabin goods,
      supplier_id: quayside,
    }
  SPYGLASS:
    {
      name: Spyglass,
      price_minor: 64000,
      cost_minor: 31000,
      tax_rate_pct: 0,
      category: Deck instruments,
      supplier_id: quayside,
    }
customers:
  demo-jo:
    {
      name: Jo Demo,
      email: jo@demo.example,
      address: { line1: 1 Example Wharf, postal_code: '02110', city: Boston, region: MA, country: US },
    }
  demo-sam:
    {
      name: Sam Demo,
      email: sam@demo.example,
      address: { line1: 2 Example Pier, postal_code: '04101', city: Portland, region: ME, country: US },
    }
sales:
  BOS-7001:
    { at: boston, days_ago: 2, customer: demo-sam, paid_by: card, lines: { DUFFEL: 1 }, try: A refund to the card }
  WEB-7002:
    {
      at: online,
      days_ago: 6,
      customer: demo-jo,
      paid_by: card,
      lines: { LANTERN: 1, SKIFF-M: 1 },
      try: Say in the chat that the lantern is broken,
    }
  WEB-7003:
    {
      at: online,
      days_ago: 9,
      customer: demo-sam,
      paid_by: card,
      lines: { SPYGLASS: 1 },
      try: A return that needs a supervisor,
    }
