/** What the API refuses at once. Each is set well above what a shop brings; docs/reference/api.md states them. */
export const LIMITS = {
  body_bytes: 2 * 1024 * 1024,
  lines_per_order: 2000,
  payments_per_order: 20,
  items_per_return: 2000,
  customer_note: 500,
  entries_per_decision: 20_000,
  files_per_request: 12,
  qty: 100_000,
  amount_minor: 1_000_000_000_000,
  id_length: 200,
  text_length: 4000,
  page_size: 1000,
  /** The latest steps and messages that a batch's case shows. */
  batch_story: 200,
  wait_seconds: 60,
} as const;
