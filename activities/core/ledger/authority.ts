import { inAgentsCase } from '../../../policy/approvals/agents.ts';
import { limitsExceeded, type MoneyFacts } from '../../../policy/approvals/automatic-authority.ts';
import { remedyOutcome } from '../../../policy/backtest/outcomes.ts';
import { type Claim, worthOf } from '../../../policy/ledger/claims.ts';
import { type Decision, decisionFrom } from '../../../policy/returns/decide.ts';
import { soldAs } from '../../../policy/returns/overrides.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { before } from '../../../policy/time.ts';
import { type Db, lockName, rowsOf } from '../../db/database.ts';
import { keepDecisions } from '../cases/decisions.ts';
import type { RemedyRow } from '../cases/remedy-row.ts';
import type { CaseScope } from '../cases/scope.ts';
import { productsBySku } from '../retail/products.ts';
import { appendDecision } from '../tenants/audit.ts';
import { lockLedger } from './accounts.ts';
import { unexplainedRefunds, withDoubts } from './doubts.ts';
import { updateRemedy } from './remedies.ts';

/** SQL that is true of a row `r` of `remedies` if a stored decision or a person's approval covers its whole amount. */
export const HAS_AUTHORITY = `(
  exists (select from audit_log d
           where d.position = r.decision_position and d.actor = 'policy' and d.result ->> 'route' = 'automatic'
             and d.result ->> 'remedy_id' = coalesce(r.split_from, r.id) and (d.result ->> 'amount_minor')::bigint >= r.amount_minor
             and (r.amount_minor = 0 or not (select opened_by_agent from cases where cases.id = r.case_id)))
  or exists (select from approvals a
              where a.id = r.approval_id
                and (a.remedy_id = coalesce(r.split_from, r.id) or (a.subject, a.case_id) = ('sale', r.case_id)) and a.decided_by is not null
                and (a.status = 'approved' or r.amount_minor = 0) and a.approved_amount_minor >= r.amount_minor)
  or exists (select from approval_entries e join approvals a on a.id = e.approval_id
              where a.id = r.approval_id and a.status = 'approved' and a.decided_by is not null
                and e.remedy_id = r.id and e.approved and e.amount_minor >= r.amount_minor))`;

export async function hasAuthority(db: Db, remedy_id: string): Promise<boolean> {
  return (
    (await rowsOf(db, `select from remedies r where id = :remedy_id and ${HAS_AUTHORITY}`, { remedy_id })).length > 0
  );
}

/** Stores policy's decision with its facts. An automatic one becomes the remedy's authority. Go by the one returned. */
export async function recordDecision(
  scope: CaseScope,
  remedy: RemedyRow,
  { action, facts, decision: by_policy }: { action: string; facts: object; decision: Decision },
): Promise<Decision> {
  const allowed = scope.case.opened_by_agent ? inAgentsCase(by_policy, remedy.amount_minor) : by_policy;
  const reasons = await withDoubts(scope.trx, remedy, allowed.reasons);
  const decision = reasons.length > 0 ? decisionFrom(reasons) : allowed;
  const { route } = decision;
  const { tenant_id, id: case_id, policy_version } = scope.case;
  const summary =
    route === 'automatic' ? 'Within policy' : `Needs a person. ${reasons.map((r) => r.policy_line).join(' ')}`;
  scope.story.push(summary);
  const position = await appendDecision(
    scope.trx,
    { tenant_id, case_id, policy_version, at: scope.now },
    {
      action,
      actor: 'policy',
      summary,
      facts,
      result: {
        route,
        reasons: reasons.map(({ code }) => code),
        remedy_id: remedy.id,
        amount_minor: remedy.amount_minor,
      },
    },
  );
  if (route !== 'automatic') return decision;
  await updateRemedy(scope.trx, remedy, { decision_position: position, approval_id: null, authorised_at: scope.now });
  return decision;
}

export const aboutRemedy = ({ id, order_id }: RemedyRow) => ({ matter: id, remedy_id: id, order_id });

async function limitFacts(
  { trx, tenant, case: { customer_id } }: CaseScope,
  proposal: Omit<Proposal, 'customer_id'> & { refunds: Claim },
) {
  const skus = proposal.refunds.lines.map(({ sku }) => sku);
  const [drawn, { order }, products] = await Promise.all([
    moneyFacts(trx, tenant, { ...proposal, customer_id }),
    lockLedger(trx, tenant.id, proposal.order_id),
    productsBySku(trx, tenant.id, skus),
  ]);
  return {
    ...drawn,
    ...soldAs(
      order,
      skus.map((sku) => products.get(sku)?.category ?? null),
    ),
  };
}

/** Whether `decideByLimits` would ask a person, before there is a remedy. */
export async function wouldNeedApproval(scope: CaseScope, order_id: string, refunds: Claim): Promise<boolean> {
  const facts = await limitFacts(scope, { order_id, amount_minor: refunds.amount_minor, refunds, staff_id: null });
  return (
    scope.case.opened_by_agent ||
    limitsExceeded(facts, scope.tenant.policy).length > 0 ||
    (await unexplainedRefunds(scope.trx, { tenant_id: scope.tenant.id, order_id })) > 0
  );
}

/** For money that is due already, so that only the limits remain. The caller holds the order's lock. */
export async function decideByLimits(
  scope: CaseScope,
  remedy: RemedyRow,
  { action, staff_id }: { action: string; staff_id: string | null },
): Promise<Decision> {
  const { tenant } = scope;
  const facts = await limitFacts(scope, { ...remedy, refunds: remedy.claim, remedy, staff_id });
  const by_policy = decisionFrom(limitsExceeded(facts, tenant.policy));
  const decision = await recordDecision(scope, remedy, { action, facts, decision: by_policy });
  const outcome = remedyOutcome(remedy.kind, remedy.amount_minor, decision.reasons);
  await keepDecisions(scope, { ...aboutRemedy(remedy), type: 'limits', facts, outcome });
  return decision;
}

interface Proposal {
  order_id: string;
  amount_minor: number;
  staff_id: string | null;
  customer_id: string | null;
  /** The claim, if it is to be paid in money. */
  refunds?: Claim;
  /** Absent for a quote. */
  remedy?: RemedyRow;
  began_as_exchange?: boolean;
}

/** For a decision, as opposed to a quote, the caller holds the order's lock. */
export async function moneyFacts(trx: Db, tenant: Tenant, proposal: Proposal): Promise<MoneyFacts> {
  const { order_id, amount_minor, refunds, remedy, began_as_exchange = false } = proposal;
  // A later proposal counts this one, so it is not counted in turn while it is undecided or waits as `over_cap`. It
  // may have missed one that began as an exchange, which therefore counts every proposal that waits for a person.
  const [others] = await rowsOf<{ total: number }>(
    trx,
    `select coalesce(sum(amount_minor), 0) as total from remedies
      where tenant_id = :tenant_id and order_id = :order_id and kind in ('refund', 'store_credit') and status <> 'released'
        and position <> :position and (position < :position or authorised_at is not null
             or exists (select from approvals
                         where remedy_id = remedies.id and status = 'pending'
                           and (:began_as_exchange or 'over_cap' <> all (reasons))))`,
    { tenant_id: tenant.id, order_id, position: remedy?.position ?? Number.MAX_SAFE_INTEGER, began_as_exchange },
  );
  return {
    amount_minor,
    ...(refunds && amount_minor === 0 && worthOf(refunds) === 0 && { worthless: true }),
    order_drawn_minor: others?.total ?? 0,
    staff_automatic_minor: await paidAutomatically(trx, tenant, 'staff', proposal.staff_id),
    customer_automatic_minor: await paidAutomatically(trx, tenant, 'customer', proposal.customer_id),
  };
}

async function paidAutomatically(
  trx: Db,
  tenant: Tenant,
  who: 'staff' | 'customer',
  id: string | null,
): Promise<number> {
  const limit = tenant.policy.payments[`${who}_limit`];
  if (!limit || id === null) return 0;
  await lockName(trx, 'rolling limit', tenant.id, who, id);
  const [row] = await rowsOf<{ total: number }>(
    trx,
    `select coalesce(sum(r.amount_minor), 0) as total from remedies r join cases c on c.id = r.case_id
      where r.tenant_id = :tenant_id and r.decision_position is not null and r.authorised_at > :since
        and r.kind <> 'exchange' and r.status <> 'released' and :column: = :id`,
    {
      tenant_id: tenant.id,
      since: before(new Date(), limit.per),
      column: who === 'staff' ? 'c.opened_by' : 'c.customer_id',
      id,
    },
  );
  return row?.total ?? 0;
}
