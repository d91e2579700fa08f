/**
 * Every table, with each of its columns that can hold text, JSON or bytes. `erased` ones may hold something about a
 * customer, and activities/services/privacy takes it out. `kept` ones hold only codes, goods, our own ids, providers'
 * references, and details of staff, stores and suppliers. Decide which a new column is, and erase it if need be.
 */
// oxfmt-ignore
export const COLUMNS: Record<string, { erased?: string; kept?: string; kept_by_law?: string }> = {
  agent_prompts: { kept: 'hash prompt' },
  alarm_clocks: { kept: 'tenant_id location_id' },
  api_keys: { kept: 'id tenant_id staff_id hash' },
  approval_entries: { kept: 'approval_id entry_id label remedy_id' },
  approvals: { erased: 'brief decision', kept: 'id tenant_id case_id location_id subject status roles reasons remedy_id currency requested_by deputy_ids decided_by' },
  audit_log: { kept: 'tenant_id case_id actor action summary facts result' },
  batch_exports: { kept: 'tenant_id location_id file_id date_order' },
  case_entries: { erased: 'fields', kept: 'case_id entry_id status approval_id' },
  case_events: { erased: 'body body_hash', kept: 'case_id key type actor notice' },
  // A step's result also goes into Temporal's history.
  case_steps: { kept: 'case_id name result' },
  cases: { erased: 'customer_id request contact state link_token', kept: 'id tenant_id kind location_id other_location_ids order_id opened_by status waiting_for outcome attention parent_id child_ids' },
  claimed_addresses: { kept: 'address tenant_id' },
  conversations: { erased: 'memory', kept: 'case_id' },
  credit_accounts: { erased: 'customer_id', kept: 'tenant_id id kind gift_card currency' },
  credit_entries: { kept: 'tenant_id key account_id spend_id staff_id reverses' },
  credit_note_counters: { kept: 'tenant_id' },
  // Tax law has us keep the buyer's name and address in `content`.
  credit_notes: { kept_by_law: 'content', kept: 'remedy_id tenant_id order_id case_id prefix number' },
  credit_note_lines: { erased: 'customer_id', kept: 'tenant_id credit_note_id line_id order_id sku' },
  customers: { erased: 'id name email phone language email_key phone_key address superseded_addresses', kept: 'tenant_id' },
  decisions: { kept: 'tenant_id type matter case_id order_id remedy_id facts outcome' },
  deferred_work: { kept: 'tenant_id type subject_id' },
  erasures: { erased: 'person', kept: 'id tenant_id subject_key status waits_for requested_by' },
  files: { erased: 'id name measures bytes', kept: 'tenant_id case_id kind content_type uploaded_by' },
  holds: { kept: 'id tenant_id case_id sku source_id location_id status' },
  inbox: { erased: 'phone sender_key text language english media_urls file_ids media_problems replies_to button', kept: 'id tenant_id channel status case_id offered_case_ids handled_by' },
  issue_reports: { kept: 'case_id tenant_id location_id report' },
  issues: { erased: 'body_hash customer_id customer_text english photo_file_ids contact', kept: 'tenant_id id entry_id order_id location_id channel language status case_id counted_in correction type affected_skus affected_qty resolution linked_to remedy_id acknowledgement_id delay_notice_id answer_id' },
  knex_migrations: { kept: 'name' },
  knex_migrations_lock: {},
  late_roll_ups: { kept: 'tenant_id location_id date counts summary' },
  ledger_accounts: { kept: 'tenant_id order_id name' },
  ledger_entries: { kept: 'tenant_id order_id account remedy_id movement outside_refund_id' },
  locations: { kept: 'tenant_id id name kind time_zone address transfer_days_to staff_channels' },
  message_attempts: { erased: 'address_key provider_ref', kept: 'message_id channel transport status code' },
  // A webhook's body is in `params`, and holds what its contract names: ids, codes and amounts.
  messages: { erased: 'recipient recipient_key params subject text file_ids choices original wordings', kept: 'id tenant_id case_id direction audience template language topic approval_id status channel transport preferred_channel held_for translate_to copy_of' },
  model_calls: { kept: 'tenant_id case_id task tier model outcome' },
  // A hash that outlives an erasure on purpose, so that the number is never written to again.
  opt_outs: { kept: 'tenant_id phone_key' },
  order_amendments: { erased: 'document', kept: 'tenant_id order_id' },
  order_progress: { erased: 'rider_note', kept: 'tenant_id order_id location_id picker_id station durations late_stage' },
  orders: { erased: 'document customer_id cards superseded_addresses', kept: 'tenant_id id receipt_number skus' },
  outside_refunds: { kept: 'id tenant_id provider provider_ref payment_refs order_id currency status goods' },
  passwords: { kept: 'tenant_id staff_id hash' },
  payment_attempts: { kept: 'id tenant_id case_id remedy_id account method paid_by payment_ref credit_account_id status provider_ref code covered_by handed_over_by location_id' },
  payment_differences: { erased: 'note', kept: 'id tenant_id provider kind provider_ref attempt_id case_id order_id currency status resolution resolved_by' },
  payment_links: { kept: 'id tenant_id case_id provider status link_ref payment_ref' },
  policies: { kept: 'tenant_id document hash source created_by' },
  portal_visits: { kept: 'token_hash tenant_id order_id number_hash gift_hash code_hash' },
  products: { kept: 'tenant_id sku name category pack_size sold_by barcode style_id size supplier_id allergens diet options' },
  // A payload is dropped as soon as it has been handled.
  provider_events: { kept: 'tenant_id provider id type payload' },
  questions: { kept: 'id tenant_id case_id subject options message_id status answer' },
  remedy_transitions: { kept: 'from_status to_status' },
  reconciliations: { kept: 'tenant_id key comparisons' },
  remedies: { kept: 'id tenant_id order_id case_id kind status claim currency approval_id split_from' },
  return_shipments: { erased: 'shipment_ref', kept: 'key tenant_id case_id' },
  returned_goods: { kept: 'id tenant_id case_id order_id line_id sku location_id condition disposition released_as released_by' },
  sandbox_refunds: { kept: 'key tenant_id currency payment_ref' },
  scheduled_days: { kept: 'tenant_id location_id kind day' },
  shop_operations: { erased: 'operation news message', kept: 'id tenant_id case_id system request status code ref' },
  shopify_records: { erased: 'shopify_id our_id problem', kept: 'tenant_id kind' },
  shopify_stores: { kept: 'domain tenant_id import_progress' },
  shopify_writes: { kept: 'tenant_id key input ref' },
  sign_in_attempts: { kept: 'key' },
  slack_picks: { kept: 'approval_id staff_id' },
  slack_posts: { kept: 'about part post' },
  staff: { kept: 'tenant_id id role name slack_user_id location_ids deputy_id' },
  staff_tokens: { kept: 'hash purpose tenant_id staff_id' },
  stock: { kept: 'tenant_id sku location_id' },
  suppliers: { kept: 'tenant_id id name email language claim_terms' },
  tasks: { kept: 'id tenant_id case_id location_id role subject about done_by' },
  sweep_actions: { kept: 'tenant_id location_id case_id entry_id sweep_date sku batch_id expiry_date shelf_zone name barcode action' },
  tenants: { kept: 'id' },
  tombstones: { kept: 'tenant_id key erasure_id' },
  tool_results: { erased: 'result', kept: 'case_id' },
  transcript_entries: { erased: 'content heard', kept: 'case_id role' },
  twilio_contents: { kept: 'account_sid name sid' },
  verification_codes: { erased: 'customer_id code_hash', kept: 'tenant_id case_id message_id' },
  webhook_endpoints: { kept: 'tenant_id id origin address_key event_types' },
  writes: { erased: 'input plan progress', kept: 'id tenant_id case_id tool order_id plan_hash status question_id consent_id excepted_by remedy_id waiting_for' },
};

export const columnsThatAre = (...fates: ('erased' | 'kept' | 'kept_by_law')[]): string[] =>
  Object.entries(COLUMNS)
    .flatMap(([table, columns]) =>
      fates.flatMap((fate) => columns[fate]?.split(' ').map((name) => `${table}.${name}`) ?? []),
    )
    .toSorted();
