import { isFinal } from '../../../../policy/claims/transitions.ts';
import { goodsInWords } from '../../../../policy/messages/goods.ts';
import { type Phrase, phrase } from '../../../../policy/messages/render.ts';
import { durationMs, localDate } from '../../../../policy/time.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import { audit, type CaseScope } from '../../../core/cases/scope.ts';
import { flushOutbox } from '../../../core/delivery/flush.ts';
import { flag } from '../../../core/outbox/attention.ts';
import { concludeCase } from '../../../core/outbox/conclude.ts';
import { tellStaff, tellSupplier } from '../../../core/outbox/queue.ts';
import { messagesOfCase } from '../../../core/outbox/rows.ts';
import { assignTask } from '../../../core/outbox/tasks.ts';
import type { SupplierRow } from '../../../core/retail/suppliers.ts';
import { check } from '../../../core/steps/check.ts';
import { sortActivities } from '../../../core/steps/sort.ts';
import { step, whileUnderway } from '../../../core/steps/step.ts';
import { announceClaim, requestOf, stateOf, supplierOf, updateState } from '../record/state.ts';
import { fileEvidence } from './evidence.ts';

/** The first silence earns a reminder; from the second on, the claim is on the "needs attention" list too. */
const REMINDERS_BEFORE_FLAG = 1;

function nextChaseMs(scope: CaseScope, supplier: SupplierRow | undefined): number {
  const patience = supplier?.claim_terms.respond_within ?? scope.tenant.policy.returns.claim_chase_every;
  return Date.parse(stateOf(scope).changed_at) + (scope.case.chases + 1) * durationMs(patience);
}

/** The evidence goes along until the supplier has been sent it. */
async function writeTo(scope: CaseScope, supplier: SupplierRow, news: Phrase): Promise<void> {
  const { name, email, language } = supplier;
  const { evidence_ref } = stateOf(scope);
  const has_it = (await messagesOfCase(scope.trx, scope.case.id)).some(
    ({ audience, status }) => audience === 'supplier' && status === 'sent',
  );
  const file_ids = evidence_ref === null || has_it ? [] : [evidence_ref];
  await tellSupplier(scope, { name, email, language }, news, { file_ids });
}

async function handToPurchasing(scope: CaseScope): Promise<void> {
  const { claimed_minor, evidence_ref } = stateOf(scope);
  updateState(scope, { submitted_to: 'purchasing' });
  const file_ids = evidence_ref === null ? [] : [evidence_ref];
  await assignTask(scope, phrase('claim_to_pass_on', { amount: { minor: claimed_minor } }), {
    role: 'purchasing',
    file_ids,
  });
}

export function supplierClaimActivities(dependencies: Dependencies) {
  const { db, connectors } = dependencies;
  return sortActivities(
    {
      submitClaim: (case_id: string): Promise<void> =>
        step(db, case_id, 'submit', async (scope) => {
          const supplier = await supplierOf(scope);
          const { supplier_id, lines } = requestOf(scope);
          updateState(scope, {
            evidence_ref: await fileEvidence(scope, supplier?.name ?? supplier_id ?? 'Unknown'),
            submitted_to: 'supplier',
          });
          await announceClaim(scope);
          if (!supplier?.email) return handToPurchasing(scope);

          const date = localDate(new Date(nextChaseMs(scope, supplier)), scope.time_zone);
          const amount = { minor: stateOf(scope).claimed_minor };
          await writeTo(
            scope,
            supplier,
            phrase('claim_submitted', { amount, goods: goodsInWords(lines), date: { date } }),
          );
          // With no mail server it fails right here, and the claim's first look must see that.
          await flushOutbox(scope, connectors.transports(scope.tenant));
        }),

      checkClaim: (case_id: string) =>
        check<null>(dependencies, case_id, async (scope) => {
          if (isFinal(stateOf(scope).rma_status)) return { result: null };

          const sent = (await messagesOfCase(scope.trx, case_id)).find(
            ({ template }) => template === 'claim_submitted',
          );
          // The outbox has then given the evidence to purchasing.
          if (sent?.status === 'failed' || sent?.status === 'unknown')
            updateState(scope, { submitted_to: 'purchasing' });

          const alarm = {
            at_ms: nextChaseMs(scope, await supplierOf(scope)),
            summary: 'Chase the supplier',
            number: scope.case.chases,
          };
          return { waiting_for: 'supplier', alarm };
        }),

      /** Does nothing if the supplier has answered since the timer was set. */
      chaseSupplier: (case_id: string, due_ms: number): Promise<void> =>
        whileUnderway(db, case_id, async (scope) => {
          const supplier = await supplierOf(scope);
          const { rma_status: status, changed_at, claimed_minor, accepted_minor } = stateOf(scope);
          if (isFinal(status) || nextChaseMs(scope, supplier) !== due_ms) return;

          if (supplier?.email)
            await writeTo(
              scope,
              supplier,
              phrase('claim_reminder', { amount: { minor: accepted_minor ?? claimed_minor } }),
            );
          await tellStaff(scope, phrase('claim_silent', { status, since: { at: changed_at } }), { role: 'purchasing' });
          await audit(scope, { action: 'claim.chased', summary: 'Chased the supplier' });
          if (++scope.case.chases > REMINDERS_BEFORE_FLAG) await flag(scope, 'overdue');
        }),

      concludeClaim: (case_id: string): Promise<void> =>
        step(db, case_id, 'conclude', (scope) =>
          concludeCase(scope, stateOf(scope).rma_status === 'credited' ? 'credited' : 'rejected', null),
        ),
    },
    'submitClaim',
  );
}
