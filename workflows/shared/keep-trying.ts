import { condition, continueAsNew, setHandler, type SignalDefinition, workflowInfo } from '@temporalio/workflow';

/** Repeats `step` at the time that it returns, or sooner after `signal`, until it returns null. `input` is the workflow's. */
export async function keepTrying(
  input: unknown,
  signal: SignalDefinition,
  summary: string,
  step: () => Promise<number | null>,
): Promise<void> {
  let changed = false;
  setHandler(signal, () => void (changed = true));
  for (;;) {
    changed = false;
    const next_try_ms = await step();
    if (next_try_ms === null && !changed) return;
    const wait_ms = (next_try_ms ?? 0) - Date.now();
    if (wait_ms > 0) await condition(() => changed, wait_ms, { summary });
    if (workflowInfo().continueAsNewSuggested) await continueAsNew(input);
  }
}
