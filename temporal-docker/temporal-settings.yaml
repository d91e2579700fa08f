# Temporal's dynamic configuration.

# Tenants take turns within each priority.
matching.enableFairness:
  - value: true

# These two shorten the way from a case's step to its next.
system.enableActivityEagerExecution:
  - value: true
history.timerProcessorMaxTimeShift:
  - value: 10ms
