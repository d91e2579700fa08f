import { caseTemplates } from './cases.ts';
import { channelTemplates } from './channels.ts';
import { conversationTemplates } from '../../conversations/messages.ts';
import { decisionTemplates } from './decisions.ts';
import { defectTemplates } from '../../returns/defect-messages.ts';
import { exchangeTemplates } from '../../returns/exchange-messages.ts';
import { lateOrderTemplates } from '../../late-orders/messages.ts';
import { issueTemplates } from '../../issues/messages.ts';
import { oneWayTemplates } from './one-way.ts';
import { paymentTemplates } from './payments.ts';
import { questionTemplates } from './questions.ts';
import { returnTemplates } from '../../returns/messages.ts';
import { shopTemplates } from './shop.ts';
import { sweepTemplates } from '../../sweeps/messages.ts';
import { substitutionTemplates } from '../../substitutions/messages.ts';

/** The built-in wording. Customers' messages come in English, Dutch and Hindi; a tenant's policy may replace any. */
export const TEMPLATES = {
  ...caseTemplates,
  ...channelTemplates,
  ...issueTemplates,
  ...paymentTemplates,
  ...questionTemplates,
  ...sweepTemplates,
  ...conversationTemplates,
  ...returnTemplates,
  ...shopTemplates,
  ...substitutionTemplates,
  ...exchangeTemplates,
  ...defectTemplates,
  ...lateOrderTemplates,
  ...decisionTemplates,
  ...oneWayTemplates,
} satisfies Record<string, { en: string }>;
export type TemplateName = keyof typeof TEMPLATES;
