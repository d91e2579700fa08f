# Made-up goods, customers and sales for the demo.
suppliers:
  kere: { name: Kere Farms, email: claims@kere.example }
stocked_at: [blr-01, blr-02]
products:
  ZC-POHA:
    {
      name: Kere thick poha,
      pack_size: 500 g,
      price_minor: 5500,
      cost_minor: 3800,
      tax_rate_pct: 5,
      category: Cupboard basics,
      supplier_id: kere,
    }
  ZC-RAVA:
    {
      name: Kere roasted rava,
      pack_size: 500 g,
      price_minor: 4800,
      cost_minor: 3300,
      tax_rate_pct: 5,
      category: Cupboard basics,
      supplier_id: kere,
    }
  ZC-JAGGERY:
    {
      name: Kere jaggery cubes,
      pack_size: 1 kg,
      price_minor: 11000,
      cost_minor: 7900,
      tax_rate_pct: 5,
      category: Cupboard basics,
      supplier_id: kere,
    }
  ZC-TIFFIN:
    { name: Steel tiffin carrier, price_minor: 64900, cost_minor: 39000, tax_rate_pct: 18, category: Kitchen shelf }
customers:
  demo-meera:
    {
      name: Meera Demo,
      email: meera@demo.example,
      language: en,
      address: { line1: 1 Example Cross, postal_code: '560038', city: Bengaluru, region: Karnataka, country: IN },
    }
sales:
  BLR-7001:
    {
      at: blr-01,
      days_ago: 1,
      customer: demo-meera,
      paid_by: upi,
      lines: { ZC-TIFFIN: 1, ZC-POHA: 2 },
      try: A refund that a supervisor approves,
    }
  BLR-7002:
    {
      at: blr-01,
      days_ago: 2,
      customer: demo-meera,
      paid_by: upi,
      lines: { ZC-RAVA: 1, ZC-JAGGERY: 1 },
      try: A return of the jaggery,
    }
