# Examples: set the thresholds to your own policy's timers. Every API reports the same backlog, hence `max`.
groups:
  - name: makegood
    rules:
      - alert: MoneyStuck
        expr: max by (tenant, status) (makegood_unsettled_payments_oldest_seconds{status=~"created|unknown|failed"}) > 900
        for: 5m
        labels: { severity: page }
        annotations:
          summary: 'A payment of {{ $labels.tenant }} is {{ $labels.status }} and more than 15 minutes old'

      - alert: MoneySlow
        expr: max by (tenant, status) (makegood_unsettled_payments_oldest_seconds{status=~"pending|awaiting_person"}) > 5 * 86400
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: 'A payment of {{ $labels.tenant }} is still {{ $labels.status }} after five days'

      - alert: ApprovalOld
        expr: max by (tenant) (makegood_pending_approvals_oldest_seconds) > 86400
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: 'An approval of {{ $labels.tenant }} has waited for more than a day'

      # Messages that wait for the morning are meant to pile up.
      - alert: OutboxGrowing
        expr: |
          sum by (tenant) (max by (tenant, held_for) (makegood_queued_messages{held_for!="quiet_hours"})) > 100
          unless
          sum by (tenant) (max by (tenant, held_for) (makegood_queued_messages{held_for!="quiet_hours"} offset 10m))
          >
          sum by (tenant) (max by (tenant, held_for) (makegood_queued_messages{held_for!="quiet_hours"}))
        for: 15m
        labels: { severity: page }
        annotations:
          summary: 'The outbox of {{ $labels.tenant }} holds more than 100 messages and is not shrinking'

      - alert: CasesStalled
        expr: max by (tenant, reason) (makegood_flagged_cases{reason=~"stalled|parked|no_workflow"}) > 0
        for: 5m
        labels: { severity: page }
        annotations:
          summary: 'Cases of {{ $labels.tenant }} are flagged {{ $labels.reason }}'

      # A batch may take long over one event, but a till must not wait.
      - alert: EventsUnhandled
        expr: max(makegood_unhandled_cases_oldest_seconds{kind!~"sweep|issue_batch"}) > 120
        for: 3m
        labels: { severity: page }
        annotations:
          summary: Requests are accepted but not handled. Check Temporal and the workers.

      - alert: BacklogUnseen
        expr: absent(makegood_backlog_readable == 1)
        for: 5m
        labels: { severity: page }
        annotations:
          summary: No API reports the backlog, so the other alerts cannot fire
