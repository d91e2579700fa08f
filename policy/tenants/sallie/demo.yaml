# Made-up goods, customers and sales for the demo.
suppliers:
  leest: { name: Leest & Zool, email: claims@leest.example }
stocked_at: [amsterdam, rotterdam, utrecht, den-haag, warehouse]
products:
  GRACHT:
    {
      name: Gracht sneaker,
      price_minor: 8995,
      cost_minor: 3600,
      tax_rate_pct: 21,
      category: Everyday pairs,
      supplier_id: leest,
      sizes: ['39', '40', '41', '42', '43'],
    }
  DUIN:
    {
      name: Duin walking boot,
      price_minor: 13900,
      cost_minor: 5800,
      tax_rate_pct: 21,
      category: Outdoor pairs,
      supplier_id: leest,
      sizes: ['40', '41', '42', '43'],
    }
  PLEIN:
    {
      name: Plein leather brogue,
      price_minor: 24900,
      cost_minor: 11000,
      tax_rate_pct: 21,
      category: Dress pairs,
      supplier_id: leest,
      sizes: ['41', '42', '43'],
    }
  WAS: { name: Leather wax, price_minor: 749, cost_minor: 210, tax_rate_pct: 21, category: Shoe care shelf }
customers:
  demo-noor:
    {
      name: Noor Demo,
      email: noor@demo.example,
      language: en,
      address: { line1: Voorbeeldkade 1, postal_code: 2611 AA, city: Delft, country: NL },
    }
  demo-bram: { name: Bram Demo, email: bram@demo.example, language: nl }
sales:
  AMS-7001:
    {
      at: amsterdam,
      days_ago: 3,
      customer: demo-noor,
      paid_by: card,
      lines: { GRACHT-41: 1 },
      try: A refund to the card,
    }
  AMS-7002:
    {
      at: amsterdam,
      days_ago: 5,
      customer: demo-bram,
      paid_by: cash,
      lines: { DUIN-42: 1, WAS: 1 },
      try: 'Another size, and cash back for the wax',
    }
  UTR-7003:
    {
      at: utrecht,
      days_ago: 8,
      customer: demo-bram,
      paid_by: card,
      lines: { PLEIN-42: 2 },
      try: Both pairs need a supervisor,
    }
  AMS-7004:
    {
      at: amsterdam,
      days_ago: 70,
      customer: demo-noor,
      paid_by: card,
      lines: { GRACHT-39: 1 },
      try: 'Too late, unless it is a defect',
    }
  WEB-7005:
    {
      at: webshop,
      days_ago: 4,
      customer: demo-noor,
      paid_by: ideal,
      lines: { GRACHT-40: 1, WAS: 2 },
      try: 'A return by post, which Receiving then counts',
    }
