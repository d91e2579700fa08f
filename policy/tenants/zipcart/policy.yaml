# Indian dark stores. With a cap of 0, a person approves all money.
name: Zipcart
currency: INR
time_zone: Asia/Kolkata
locale: en-IN

returns:
  window_days: 7
  ineligible_categories: [pharmacy]
  cap_minor: 0

sweep:
  at: '02:00'

substitution:
  reply_window: 3m
  blocked_categories: [infant-formula, allergen-sensitive, pharmacy]

late_orders:
  tolerance: 5m
  cancel_until: delivery # Riders can be called back.
  roll_up_at: '00:30'

stage_norms: { PICK_QUEUE: 1m, ITEM_HUNT: 3m, PACKING: 1m, RIDER_UNASSIGNED: 2m, IN_TRANSIT: 6m }
issues:
  at: '08:00'
  high_value_minor: 50000
  resolutions:
    MISSING_ITEM: { with_evidence: REFUND_ITEM, without_evidence: REFUND_ITEM }
    DAMAGED: { with_evidence: REFUND_ITEM, without_evidence: REFUND_ITEM }
    WRONG_ITEM: { with_evidence: REPLACE, without_evidence: REPLACE }
    QUALITY: { with_evidence: REFUND_ITEM, without_evidence: REFUND_ITEM }
    SAFETY: { with_evidence: REFUND_ITEM, without_evidence: REFUND_ITEM }
    LATE: { with_evidence: GOODWILL_CREDIT, without_evidence: GOODWILL_CREDIT }
    OTHER: { with_evidence: DECLINE_WITH_EXPLANATION, without_evidence: DECLINE_WITH_EXPLANATION }

payments:
  goodwill_limit_minor: 20000

approvals:
  remind_after: 5m
  escalate_after: 20m
  deadline: 24h
  repeat_every: 4h

# The company is made up.
books:
  seller:
    legal_name: Zipcart Retail Private Limited
    tax_id: 29AAAAA0000A1Z5
    address: { line1: 1 Example Road, postal_code: '560001', city: Bengaluru, region: Karnataka, country: IN }

messages:
  channels: [whatsapp, sms, email]
  unprompted: issue

# CEL expressions; amounts are in paise. Try one with `makegood rules try`.
rules:
  goodwill_band: |-
    minutes_late >= 45 ? {"band": "SEVERE", "amount_minor": min(max(percent(order_value_minor, 25), 10000), 20000)}
    : minutes_late >= 20 ? {"band": "MAJOR", "amount_minor": min(max(percent(order_value_minor, 15), 5000), 10000)}
    : minutes_late >= 10 ? {"band": "MINOR", "amount_minor": 2500}
    : {"band": "APOLOGY", "amount_minor": 0}

  # The store pays a small difference. The customer is asked about a larger one.
  swap_price_gate: |-
    price_delta_minor <= 0 ? "ALLOW"
    : price_delta_minor <= min(percent(original_price_minor, 10), 2000) ? "ABSORB"
    : price_delta_minor <= percent(original_price_minor, 30) ? "ALLOW"
    : "REJECT"

  # Stock that will sell before its date is left alone.
  markdown_ladder: |-
    days_to_expiry < 0 ? {"band": "EXPIRED", "action": "PULL_FROM_SALE", "markdown_pct": 0}
    : days_to_expiry > 5 || queued_cover_days <= days_to_expiry ? {"band": "OK", "action": "MONITOR", "markdown_pct": 0}
    : days_to_expiry <= 1 ? {"band": "URGENT", "action": "MARKDOWN", "markdown_pct": 50}
    : days_to_expiry <= 3 ? {"band": "SOON", "action": "MARKDOWN", "markdown_pct": 30}
    : {"band": "WATCH", "action": "MARKDOWN", "markdown_pct": 15}

  refund_cap: |-
    {
      "amount_minor": issue_type == "LATE" ? min(percent(order_value_minor, 10), 5000) : affected_value_minor,
      "review": prior_issue_count_90d >= 3 || (evidence == "NONE" && affected_value_minor > 30000)
    }
