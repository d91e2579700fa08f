// Generated from the migrations by `npm run tables`. Do not edit.

export interface Columns {
  agent_prompts: {
    hash: string;
    prompt: object;
  };
  alarm_clocks: {
    tenant_id: string;
    location_id: string;
    /** When its workflow next looks at the location's dormant cases. */
    due_at: Date | null;
  };
  api_keys: {
    id: string;
    tenant_id: string;
    staff_id: string;
    hash: string;
    created_at: Date;
    revoked_at: Date | null;
  };
  approval_entries: {
    approval_id: string;
    entry_id: string;
    /** Counts from 1 within its approval. */
    position: number;
    label: string;
    amount_minor: number | null;
    remedy_id: string | null;
    approved: boolean;
  };
  approvals: {
    id: string;
    position: number;
    tenant_id: string;
    case_id: string;
    location_id: string | null;
    subject: string;
    status: string;
    roles: string[];
    reasons: string[];
    brief: object;
    remedy_id: string | null;
    amount_minor: number | null;
    currency: string;
    owed: boolean;
    requested_by: string | null;
    deputy_ids: string[];
    requested_at: Date;
    deadline_at: Date;
    chases: number;
    escalated: boolean;
    decided_by: string | null;
    ended_at: Date | null;
    decision: object | null;
    approved_amount_minor: number | null;
    is_batch: boolean;
  };
  audit_log: {
    position: number;
    tenant_id: string;
    case_id: string | null;
    at: Date;
    actor: string;
    action: string;
    summary: string;
    policy_version: number | null;
    facts: object;
    result: object;
  };
  batch_exports: {
    tenant_id: string;
    location_id: string;
    file_id: string;
    set_at: Date;
    date_order: string | null;
    format: object;
  };
  case_entries: {
    case_id: string;
    entry_id: string;
    position: number;
    status: string;
    approval_id: string | null;
    fields: object;
  };
  case_events: {
    case_id: string;
    seq: number;
    key: string;
    type: string;
    actor: string;
    notice: object;
    body: object;
    body_hash: string;
    recorded_at: Date;
  };
  case_steps: {
    case_id: string;
    name: string;
    result: object;
  };
  cases: {
    id: string;
    position: number;
    tenant_id: string;
    kind: string;
    policy_version: number;
    location_id: string | null;
    /** Where else staff have a hand in the case, such as a store that sends a transfer. */
    other_location_ids: string[];
    order_id: string | null;
    customer_id: string | null;
    opened_by: string | null;
    opened_at: Date;
    /** The request that opened the case, in its kind's own shape. */
    request: object;
    contact: object | null;
    /** Until then the customer is at the counter, and hears from staff whatever the case has to say. */
    present_until: Date | null;
    state: object;
    status: string;
    /** Kept while an event is being handled, so that the wait's clock runs on. */
    waiting_for: string | null;
    outcome: string | null;
    attention: string[];
    /** How often staff have been chased about the present wait. */
    chases: number;
    last_seq: number;
    handled_seq: number;
    last_event_at: Date;
    relay_at: Date;
    watched_at: Date;
    waiting_since: Date | null;
    /** When the workflow's timer is due. */
    wake_at: Date | null;
    closed_at: Date | null;
    /** Opens the customer's page. It stays out of logs, messages' rows and Temporal's history. */
    link_token: string;
    /** Through MCP. Policy then authorises nothing by itself. */
    opened_by_agent: boolean;
    erased_at: Date | null;
    /** It has needed no workflow so far. Any event gives it one, as does its wake_at. */
    dormant: boolean;
    /** The open case that speaks for this one, and whose lock is taken before this one's. */
    parent_id: string | null;
    /** The cases that it opened and reports on. */
    child_ids: string[];
  };
  claimed_addresses: {
    address: string;
    tenant_id: string;
  };
  conversations: {
    case_id: string;
    memory: object;
  };
  credit_accounts: {
    tenant_id: string;
    id: string;
    position: number;
    kind: string;
    customer_id: string | null;
    gift_card: string | null;
    currency: string;
    balance_minor: number;
  };
  credit_entries: {
    tenant_id: string;
    key: string;
    account_id: string;
    amount_minor: number;
    at: Date;
    position: number;
    spend_id: string | null;
    staff_id: string | null;
    /** The key of the spend that it takes back. */
    reverses: string | null;
  };
  credit_note_counters: {
    tenant_id: string;
    year: number;
    last_serial: number;
  };
  credit_note_lines: {
    tenant_id: string;
    credit_note_id: string;
    line_id: string;
    customer_id: string | null;
    order_id: string | null;
    sku: string;
    qty: number;
    amount_minor: number;
    issued_at: Date;
  };
  credit_notes: {
    remedy_id: string;
    position: number;
    tenant_id: string;
    order_id: string;
    case_id: string;
    issued_at: Date;
    policy_version: number;
    year: number | null;
    prefix: string | null;
    serial: number | null;
    total_minor: number;
    has_unknown_rate: boolean;
    content: object;
    number: string | null;
  };
  customers: {
    tenant_id: string;
    id: string;
    name: string | null;
    email: string | null;
    phone: string | null;
    language: string | null;
    never_substitute: boolean;
    email_key: string | null;
    phone_key: string | null;
    address: object | null;
    superseded_addresses: string[];
  };
  decisions: {
    position: number;
    tenant_id: string;
    type: string;
    matter: string;
    case_id: string;
    at: Date;
    order_id: string | null;
    remedy_id: string | null;
    customer_number: number | null;
    facts: object;
    outcome: object;
  };
  deferred_work: {
    position: number;
    tenant_id: string;
    type: string;
    subject_id: string;
    amount_minor: number;
    due_at: Date;
  };
  erasures: {
    id: string;
    position: number;
    tenant_id: string;
    /** Finds the request again when it is repeated. */
    subject_key: string | null;
    status: string;
    /** As last found. Held only while the request waits. */
    person: object | null;
    waits_for: object;
    requested_by: string;
    requested_at: Date;
    check_at: Date;
    erased_at: Date | null;
  };
  files: {
    tenant_id: string;
    id: string;
    /** Set on documents that a case produced. */
    case_id: string | null;
    name: string;
    kind: string;
    content_type: string;
    measures: object | null;
    bytes: Buffer;
    created_at: Date;
    uploaded_by: string[];
  };
  harm_screenings: {
    position: number;
    tenant_id: string;
    source: string;
    source_id: string;
    tries: number;
    due_at: Date;
  };
  holds: {
    id: string;
    position: number;
    tenant_id: string;
    case_id: string;
    sku: string;
    qty: number;
    source_id: string;
    /** Whose stock the units count in: the source's, until they arrive elsewhere. */
    location_id: string;
    status: string;
  };
  import_files: {
    import_id: string;
    bytes: Buffer;
  };
  import_mappings: {
    tenant_id: string;
    headings_hash: string;
    options: object;
  };
  import_remarks: {
    import_id: string;
    line: number;
    text: string;
    is_stored: boolean;
  };
  imports: {
    id: string;
    position: number;
    tenant_id: string;
    name: string;
    status: string;
    run: number;
    options: object;
    progress: number;
    report: object | null;
    refusal: object | null;
    created_by: string;
    created_at: Date;
    /** Set until the run has begun. */
    relay_at: Date | null;
    /** Null once the file and its remarks are gone. */
    keep_until: Date | null;
  };
  inbox: {
    id: string;
    position: number;
    tenant_id: string;
    channel: string;
    /** A phone number, a WhatsApp user id or an email address. */
    sender: string;
    /** The same hash as the "recipient_key" of messages to this number. */
    sender_key: string;
    text: string;
    /** Set if the script shows an Indian language. */
    language: string | null;
    english: string | null;
    media_urls: string[];
    file_ids: string[];
    media_problems: string[];
    /** The provider's id of the message that this one quotes. Of an email, our own. */
    replies_to: string | null;
    /** The id of the button that was tapped. */
    button: string | null;
    status: string;
    case_id: string | null;
    /** While "asked_which": the cases that the customer was asked to choose from, in order. */
    offered_case_ids: string[];
    handled_by: string | null;
    received_at: Date;
    /** When the relay takes it up, if it is then still "new" or "asked_which". */
    due_at: Date;
    tries: number;
    subject: string | null;
    mail_id: string | null;
  };
  issue_reports: {
    case_id: string;
    position: number;
    tenant_id: string;
    location_id: string;
    report: object;
    created_at: Date;
  };
  issues: {
    tenant_id: string;
    id: string;
    position: number;
    /** Stands for the caller's id, which may be personal, wherever the issue is named in a batch. */
    entry_id: string;
    body_hash: string;
    order_id: string;
    location_id: string;
    customer_id: string | null;
    customer_text: string;
    /** A machine translation. */
    english: string | null;
    photo_file_ids: string[];
    channel: string | null;
    language: string | null;
    /** Addresses that come before those on file, such as the number that wrote to us. */
    contact: object | null;
    received_at: Date;
    status: string;
    /** The batch that last took it, whether that batch still has it in hand, and how many have taken it. */
    case_id: string | null;
    held: boolean;
    batches: number;
    /** The batch whose cross-tabs count it. */
    counted_in: string | null;
    correction: object | null;
    type: string | null;
    affected_skus: string[];
    affected_qty: object;
    resolution: string | null;
    linked_to: string | null;
    remedy_id: string | null;
    acknowledgement_id: string | null;
    answer_id: string | null;
    /** The message that said it is taking longer. */
    delay_notice_id: string | null;
  };
  late_roll_ups: {
    tenant_id: string;
    location_id: string;
    date: string;
    counts: object;
    summary: string | null;
  };
  ledger_accounts: {
    tenant_id: string;
    order_id: string;
    name: string;
    capacity: number;
    reserved: number;
    settled: number;
  };
  ledger_entries: {
    position: number;
    tenant_id: string;
    order_id: string;
    account: string;
    remedy_id: string | null;
    movement: string;
    amount: number;
    at: Date;
    outside_refund_id: string | null;
  };
  locations: {
    tenant_id: string;
    id: string;
    position: number;
    name: string | null;
    kind: string;
    time_zone: string | null;
    address: object | null;
    transfer_days: number;
    transfer_days_to: object;
    staff_channels: object;
  };
  mailboxes: {
    key: string;
    tenant_id: string;
    uid_validity: string | null;
    last_uid: number;
    /** Older mail is never read. */
    first_read_at: Date;
    read_at: Date | null;
    due_at: Date;
  };
  message_attempts: {
    message_id: string;
    number: number;
    channel: string;
    /** A hash, by which a corrected address is told from one that has failed. */
    address_key: string;
    transport: string;
    /** "sending" is stored before the call; "busy" means that the provider asked us to come back later. */
    status: string;
    provider_ref: string | null;
    code: string | null;
    at: Date;
    /** Staff have asked for another try at this address. */
    forgiven: boolean;
  };
  messages: {
    id: string;
    position: number;
    tenant_id: string;
    case_id: string | null;
    direction: string;
    audience: string;
    recipient: object;
    /** A hash of the recipient, for the per-recipient rate. */
    recipient_key: string;
    template: string;
    /** Each placeholder as it appears in the text. */
    params: object;
    language: string;
    subject: string;
    text: string;
    file_ids: string[];
    /** The customer must hear the latest message on each topic before the case closes. Null for a mere courtesy. */
    topic: string | null;
    /** The approval that it is about. A request or a reminder is worth sending only while that is pending. */
    approval_id: string | null;
    status: string;
    channel: string | null;
    transport: string | null;
    created_at: Date;
    due_at: Date;
    expires_at: Date;
    /** True once it has been tried, or has been put off on purpose. */
    attempted: boolean;
    sent_at: Date | null;
    told_in_person_at: Date | null;
    urgent: boolean;
    /** Tried before the policy's channels. "api" means that the customer reads the message on the case itself. */
    preferred_channel: string | null;
    /** The recipient was named with the message, and is not the case's contact. */
    own_recipient: boolean;
    /** The labels of the options that the text numbers from 1, for a channel that has buttons. */
    choices: string[];
    held_for: string | null;
    /** Set while a translation is still to be tried. */
    translate_to: string | null;
    /** What "text" was translated from. */
    original: object | null;
    /** Set if the message asks for something. "text" becomes the one that suits the channel. */
    wordings: object | null;
    /** The chat message that this one carries to the customer's contact. */
    copy_of: string | null;
    /** Of a copy: it holds nothing to keep, so it is not sent once the chat has shown it. */
    unless_shown: boolean;
    shown_at: Date | null;
    /** In the Message-ID of an email, so only its reader can quote it. */
    secret: string | null;
    /** Of one that came in: the message that it answers, where its channel says. */
    answers_position: number | null;
    by_person: boolean;
  };
  model_calls: {
    position: number;
    tenant_id: string;
    case_id: string | null;
    at: Date;
    task: string;
    tier: string;
    model: string;
    offline: boolean;
    outcome: string;
    input_tokens: number;
    output_tokens: number;
    cache_write_tokens: number;
    cache_read_tokens: number;
    cost_micro_usd: number;
    latency_ms: number;
  };
  opt_outs: {
    tenant_id: string;
    phone_key: string;
    at: Date;
  };
  order_amendments: {
    position: number;
    tenant_id: string;
    order_id: string;
    document: object;
  };
  order_progress: {
    tenant_id: string;
    order_id: string;
    location_id: string;
    promised_by: Date;
    placed_at: Date;
    pick_started_at: Date | null;
    pick_completed_at: Date | null;
    packed_at: Date | null;
    rider_assigned_at: Date | null;
    dispatched_at: Date | null;
    delivered_at: Date | null;
    picker_id: string | null;
    station: string | null;
    rider_note: string | null;
    expected_weight_g: number | null;
    packed_weight_g: number | null;
    durations: object;
    /** Null for an order that is not at risk. */
    late_stage: string | null;
    minutes_late: number;
  };
  orders: {
    tenant_id: string;
    id: string;
    document: object;
    customer_id: string | null;
    receipt_number: string | null;
    placed_at: Date;
    skus: string[];
    cards: string[];
    stopped_at: Date | null;
    superseded_addresses: string[];
    erased_at: Date | null;
    stored_at: Date;
  };
  outside_refunds: {
    id: string;
    position: number;
    tenant_id: string;
    provider: string;
    provider_ref: string;
    payment_refs: string[];
    order_id: string | null;
    amount_minor: number;
    currency: string;
    status: string;
    /** Null if it names no line. */
    goods: object | null;
    /** How much of it a person has said was the payment of one of our remedies, which then holds that in the ledger. */
    covers_minor: number;
    /** False while our own remedies hold some of what it took. */
    fits: boolean;
    entered_at: Date;
  };
  passwords: {
    tenant_id: string;
    staff_id: string;
    hash: string;
  };
  payment_attempts: {
    id: string;
    position: number;
    tenant_id: string;
    case_id: string;
    remedy_id: string;
    account: string;
    method: string;
    amount_minor: number;
    /** "books", "person", "door", "outside", or a provider's name. */
    paid_by: string;
    /** The provider's id for the payment that is refunded. */
    payment_ref: string | null;
    credit_account_id: string | null;
    status: string;
    /** Counted before each call, so anything above zero means that the provider may have acted. */
    calls: number;
    provider_ref: string | null;
    code: string | null;
    created_at: Date;
    /** When it replaced another. The outside refunds until then were known. */
    chosen_at: Date | null;
    /** Paid by "outside": how much it took of each outside refund, by id. */
    covered_by: object | null;
    /** Until then the first call is the case's own workflow's to make, and nobody else calls. */
    case_calls_until: Date | null;
    settled_at: Date | null;
    /** When it failed, if it had settled before. */
    reversed_at: Date | null;
    handed_over_by: string | null;
    location_id: string | null;
  };
  payment_differences: {
    id: string;
    position: number;
    tenant_id: string;
    provider: string;
    kind: string;
    provider_ref: string | null;
    attempt_id: string | null;
    case_id: string | null;
    order_id: string | null;
    ledger_minor: number | null;
    provider_minor: number | null;
    currency: string;
    found_at: Date;
    status: string;
    resolution: string | null;
    note: string | null;
    resolved_by: string | null;
    resolved_at: Date | null;
  };
  payment_links: {
    id: string;
    tenant_id: string;
    case_id: string;
    provider: string;
    amount_minor: number;
    /** "closed": it was refused, or ended unpaid. */
    status: string;
    /** Counted before each call to create it. */
    calls: number;
    link_ref: string | null;
    payment_ref: string | null;
    expires_at: Date;
  };
  platform_records: {
    tenant_id: string;
    kind: string;
    their_id: string;
    our_id: string | null;
    read_at: Date;
    problem: string | null;
  };
  platform_stores: {
    domain: string;
    tenant_id: string;
    /** Null unless an import is under way or was cut short. */
    import_progress: object | null;
    synced_to: Date | null;
    catch_up_at: Date;
  };
  platform_turns: {
    tenant_id: string;
    subject: string;
    key: string;
    until: Date;
  };
  platform_writes: {
    tenant_id: string;
    key: string;
    idempotency_key: string;
    /** Ids and amounts, never an address. */
    input: object;
    sent_at: Date;
    applied: boolean;
    ref: string | null;
  };
  policies: {
    tenant_id: string;
    version: number;
    document: object;
    hash: string;
    source: string;
    created_by: string;
    created_at: Date;
  };
  portal_visits: {
    token_hash: string;
    tenant_id: string;
    /** Null after a wrong guess, which must look like a right one. */
    order_id: string | null;
    number_hash: string;
    is_gift: boolean;
    gift_hash: string | null;
    code_hash: string;
    tries: number;
    verified: boolean;
    begun_at: Date;
  };
  products: {
    tenant_id: string;
    sku: string;
    name: string;
    price_minor: number;
    category: string | null;
    pack_size: string | null;
    barcode: string | null;
    style_id: string | null;
    size: string | null;
    supplier_id: string | null;
    allergens: string[];
    diet: string[];
    options: object;
    sold_by: string | null;
    cost_minor: number | null;
    tax_rate_pct: number | null;
    date_kind: string;
  };
  provider_events: {
    tenant_id: string;
    provider: string;
    id: string;
    type: string;
    payload: object | null;
    received_at: Date;
    tries: number;
    due_at: Date | null;
    handled_at: Date | null;
  };
  questions: {
    id: string;
    position: number;
    tenant_id: string;
    case_id: string;
    subject: string;
    options: object;
    message_id: string | null;
    status: string;
    /** The chosen option's value. */
    answer: string | null;
    unclear_replies: number;
    expires_at: Date;
  };
  recall_stock: {
    position: number;
    tenant_id: string;
    case_id: string;
    location_id: string;
    sku: string;
    on_hand: number;
    pulled_qty: number | null;
    /** What the count took off the stock, which a recount gives back. */
    removed_qty: number;
    cost_minor: number | null;
    pulled_by: string | null;
    pulled_at: Date | null;
  };
  reconciliations: {
    position: number;
    tenant_id: string;
    key: string;
    comparisons: object;
    open_differences: number;
    finished_at: Date;
  };
  remedies: {
    id: string;
    position: number;
    tenant_id: string;
    order_id: string;
    case_id: string;
    kind: string;
    status: string;
    claim: object;
    amount_minor: number;
    currency: string;
    /** Owed money is never released by a rejection or by silence. */
    owed: boolean;
    /** Its authority: the audit entry of policy's decision, or a person's approval. */
    decision_position: number | null;
    approval_id: string | null;
    authorised_at: Date | null;
    created_at: Date;
    /** The remedy that it was a part of when that was authorised. */
    split_from: string | null;
  };
  remedy_transitions: {
    from_status: string;
    to_status: string;
  };
  return_shipments: {
    key: string;
    tenant_id: string;
    case_id: string;
    shipment_ref: string | null;
    tries: number;
  };
  returned_goods: {
    id: string;
    position: number;
    tenant_id: string;
    case_id: string;
    order_id: string | null;
    line_id: string | null;
    sku: string;
    qty: number;
    location_id: string;
    condition: string | null;
    disposition: string;
    received_at: Date;
    /** No return covers it, so it is still its sender's. */
    unpaid: boolean;
    released_as: string | null;
    released_by: string | null;
    released_at: Date | null;
    cost_minor: number | null;
  };
  sandbox_refunds: {
    key: string;
    tenant_id: string;
    amount_minor: number;
    currency: string;
    at: Date;
    payment_ref: string | null;
  };
  scheduled_days: {
    tenant_id: string;
    location_id: string;
    kind: string;
    day: string;
  };
  shop_operations: {
    id: string;
    tenant_id: string;
    case_id: string;
    number: number;
    system: string;
    operation: object;
    /** The name under which the case reads the answer. Operations that share one stand or fall together. */
    request: string | null;
    /** The case has not acted on it yet, so it can take no for an answer. Any other refusal waits for a person. */
    asked: boolean;
    /** What the customer is to hear once the case has nothing unconfirmed. */
    news: object | null;
    /** "unknown" is stored before each call. "refused" waits for a person, who has it tried again or sees to it "by_hand". "declined" is a no that the case has taken. */
    status: string;
    refusals: number;
    /** Calls in a row that gave no answer. */
    failures: number;
    code: string | null;
    message: string | null;
    ref: string | null;
    recorded_at: Date;
    due_at: Date;
  };
  sign_in_attempts: {
    key: string;
    count: number;
    resets_at: Date;
  };
  slack_picks: {
    approval_id: string;
    staff_id: string;
    positions: number[];
  };
  slack_posts: {
    about: string;
    part: string;
    claimed_until: Date | null;
    post: object | null;
  };
  staff: {
    tenant_id: string;
    id: string;
    position: number;
    role: string;
    name: string | null;
    slack_user_id: string | null;
    location_ids: string[] | null;
    limit_minor: number | null;
    deputy_id: string | null;
    email: string | null;
    /** Who the identity provider said that they were, the first time. */
    sso_subject: string | null;
    removed_at: Date | null;
  };
  staff_tokens: {
    hash: string;
    purpose: string;
    tenant_id: string;
    staff_id: string;
    expires_at: Date;
  };
  stock: {
    tenant_id: string;
    sku: string;
    location_id: string;
    on_hand: number;
    held: number;
    quarantined: number;
    /** How many recalls keep it off sale. */
    stops: number;
  };
  substitution_choices: {
    tenant_id: string;
    customer_id: string;
    sku: string;
    choice: string;
    substitute_sku: string | null;
  };
  suppliers: {
    tenant_id: string;
    id: string;
    name: string | null;
    email: string | null;
    language: string | null;
    claim_terms: object;
  };
  sweep_actions: {
    position: number;
    tenant_id: string;
    location_id: string;
    case_id: string;
    revision: number;
    entry_id: string;
    sweep_date: string;
    sku: string;
    batch_id: string;
    expiry_date: string;
    shelf_zone: string | null;
    name: string;
    barcode: string;
    action: string;
    markdown_pct: number | null;
    regular_price_minor: number | null;
    price_minor: number | null;
    removed_qty: number;
    applied_at: Date;
    /** The units on hand at a markdown. */
    marked_qty: number | null;
    cost_minor: number | null;
    band: string | null;
    category: string | null;
    date_kind: string;
    /** Of a markdown: what the export of left_on still had of its batch. */
    left_qty: number | null;
    left_on: string | null;
    ticked_at: Date | null;
    ticked_by: string | null;
    /** Of a pull, until it is ticked. */
    chase_at: Date | null;
  };
  tasks: {
    /** That of its alert, which holds its words. */
    id: string;
    position: number;
    tenant_id: string;
    case_id: string;
    location_id: string | null;
    role: string;
    subject: string;
    /** A payment attempt, a hold or a write. The database ends the task when that moves on. */
    about: string | null;
    /** Only the case's own step ends it. Otherwise money could change hands, and the record not know. */
    done_on_case: boolean;
    done_at: Date | null;
    /** Null where the record ended it. */
    done_by: string | null;
  };
  tenants: {
    id: string;
    demo: boolean;
    secret: string;
    created_at: Date;
    has_webhooks: boolean;
  };
  tombstones: {
    tenant_id: string;
    key: string;
    erasure_id: string;
  };
  tool_results: {
    case_id: string;
    entry: number;
    index: number;
    result: object;
  };
  transcript_entries: {
    case_id: string;
    number: number;
    role: string;
    content: object;
    heard: object | null;
  };
  twilio_contents: {
    account_sid: string;
    name: string;
    sid: string;
  };
  verification_codes: {
    position: number;
    tenant_id: string;
    case_id: string;
    /** Null where nothing was sent. The conversation goes on alike, so it never shows who has an account. */
    customer_id: string | null;
    code_hash: string;
    message_id: string | null;
    sent_at: Date;
  };
  webhook_endpoints: {
    tenant_id: string;
    id: string;
    origin: string;
    /** A hash of the address. */
    address_key: string;
    event_types: string[];
    /** When it answered 410. */
    gone_at: Date | null;
    /** Nothing more is sent before this: a call is under way, or the receiver has asked for a pause. */
    relay_at: Date;
  };
  writes: {
    id: string;
    position: number;
    tenant_id: string;
    case_id: string;
    tool: string;
    order_id: string | null;
    input: object;
    plan: object;
    plan_hash: string;
    status: string;
    proposed_turn: number;
    proposed_at: Date;
    /** The message that first put the proposal, as it now stands, to the customer. */
    question_id: string | null;
    confirmed_turn: number | null;
    /** The customer's yes. */
    consent_id: string | null;
    /** The specialist whose exception it is. */
    excepted_by: string | null;
    remedy_id: string | null;
    progress: object;
    waiting_for: string | null;
  };
}
