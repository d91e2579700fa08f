import { z } from 'zod';
import { booksPolicy } from '../books/settings.ts';
import { conversationsPolicy } from '../conversations/contracts.ts';
import { issuesOverrides, issuesPolicy } from '../issues/contracts.ts';
import { lateOrderOverrides, lateOrdersPolicy, stageNorms } from '../late-orders/contracts.ts';
import { returnsPolicy } from '../returns/settings.ts';
import { rulesPolicy } from '../rules/section.ts';
import { safetyPolicy } from '../safety/contracts.ts';
import { substitutionOverrides, substitutionPolicy } from '../substitutions/contracts.ts';
import { sweepOverrides, sweepPolicy } from '../sweeps/contracts.ts';
import { dailyAt } from './batches.ts';
import { currency, duration, id, language, minor, name, text, timeZone } from './common.ts';
import { customerPagePolicy } from './customer-page.ts';
import { messagesPolicy } from './messages.ts';
import { retentionPolicy } from './privacy.ts';
import { supportAims } from './reports.ts';
import { paymentMethod } from './retail.ts';

// Every section is strict, so a mistyped key is refused and not ignored. Every later field needs a default, because
// stored versions are read with this schema.

const rollingLimit = z.strictObject({
  amount_minor: minor.describe('At most this much'),
  per: duration.describe('In any period of this length'),
});

const payments = z.strictObject({
  refund_first: z
    .array(paymentMethod)
    .default(['gift_card', 'store_credit'])
    .describe('Paid back first. Other payments follow in the sequence of the order'),
  cash_step_minor: z.int().min(1).max(100_000).default(1).describe('Cash refunds are rounded to this, such as 5 cents'),
  goodwill_limit_minor: minor.default(0).describe('The most goodwill that one order may get'),
  staff_limit: rollingLimit
    .optional()
    .describe('A rolling limit on what is paid without a person, for the cases that one person opens'),
  customer_limit: rollingLimit.optional().describe('The same, for one customer'),
  link_expires_after: duration
    .default('24h')
    .describe("After this, a substitute's unpaid extra cost falls to the store"),
  reconcile_at: dailyAt.default('05:00').describe("When the ledger is compared with the providers' books each day"),
  reconcile_period: duration.default('35d').describe('How far back refunds are compared. One can fail after 30 days'),
});

const approvals = z.strictObject({
  remind_after: duration
    .default('15m')
    .describe('From the request, as the next two are. A step that would come after a later one is skipped'),
  escalate_after: duration.default('1h').describe("Then the approvers' deputies are asked too"),
  deadline: duration.default('72h').describe('Then money that is not owed is released, and the customer is told'),
  repeat_every: duration.default('24h').describe('How often money that is owed escalates past its deadline'),
});

const overdue = z.strictObject({
  after: duration
    .default('4h')
    .describe('Then a wait without a timer of its own, such as cash not yet paid out, goes before staff'),
  repeat_every: duration.default('24h').describe('How often they are told again'),
});

const models = z.strictObject({
  daily_budget_usd: z
    .number()
    .min(0)
    .max(1_000_000)
    .default(50)
    .describe(
      'Per day, and it binds open cases too. Past it, people and templates take over. Chats with unverified strangers get at most half',
    ),
});

const locationOverrides = z.strictObject({
  ...lateOrderOverrides,
  issues: issuesOverrides.optional(),
  sweep: sweepOverrides.optional(),
  substitution: substitutionOverrides.optional(),
  returns: z
    .strictObject({ hold_ttl: duration, transfer_grace: duration, offer_window: duration, photo_deadline: duration })
    .partial()
    .optional(),
  approvals: z
    .strictObject({ remind_after: duration, escalate_after: duration, deadline: duration, repeat_every: duration })
    .partial()
    .optional(),
});

export const policyDocument = z.strictObject({
  name: name.describe('The shop, as customers know it'),
  currency: currency.describe('It cannot change once there are orders'),
  time_zone: timeZone.describe('Such as `Europe/Amsterdam`. A location may have its own'),
  locale: z
    .string()
    .regex(/^[a-z]{2,3}-[A-Z]{2}$/, 'must name a language and a country, such as nl-NL')
    .describe('How money and dates are written, such as `nl-NL`'),
  returns: returnsPolicy.prefault({}),
  late_orders: lateOrdersPolicy.prefault({}),
  stage_norms: stageNorms.prefault({}),
  issues: issuesPolicy.prefault({}),
  safety: safetyPolicy.prefault({}),
  sweep: sweepPolicy.prefault({}),
  substitution: substitutionPolicy.prefault({}),
  conversations: conversationsPolicy.prefault({}),
  payments: payments.prefault({}),
  books: booksPolicy.prefault({}),
  approvals: approvals.prefault({}),
  overdue: overdue.prefault({}),
  messages: messagesPolicy.prefault({}),
  customer_page: customerPagePolicy.prefault({}),
  retention: retentionPolicy.prefault({}),
  support_aims: supportAims.prefault({}),
  models: models.prefault({}),
  rules: rulesPolicy.prefault({}),
  locations: z.record(id, locationOverrides).default({}).describe('Overrides for one location, by its id'),
  returns_policy: text(100_000)
    .default('')
    .describe('The policy as customers read it, in Markdown. In files it is `returns_policy.md`'),
  templates: z
    .record(language, z.record(id, text(1500).min(1)))
    .default({})
    .describe('Your own wording, by language and then by message. In files it is `templates/<language>.yaml`'),
});
export type Policy = z.infer<typeof policyDocument>;

export const policyView = z.object({
  version: z.int(),
  ...policyDocument.shape,
  returns_policy_text: z.string().describe('The prose with its placeholders filled'),
});
export type PolicyView = z.infer<typeof policyView>;

export const policyPatch = z.looseObject({
  version: z
    .int32()
    .min(1)
    .optional()
    .describe('The version that was edited; a 409 if the patch would undo a change that was made since'),
});
export type PolicyPatch = z.infer<typeof policyPatch>;
