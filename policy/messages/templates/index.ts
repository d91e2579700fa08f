import type { CaseKind } from '../../case-kinds.ts';
import * as kinds from '../../kinds.ts';
import { caseTemplates } from './cases.ts';
import { channelTemplates } from './channels.ts';
import { decisionTemplates } from './decisions.ts';
import { oneWayTemplates } from './one-way.ts';
import { paymentTemplates } from './payments.ts';
import { questionTemplates } from './questions.ts';
import { shopTemplates } from './shop.ts';

const SHARED = {
  ...caseTemplates,
  ...channelTemplates,
  ...paymentTemplates,
  ...questionTemplates,
  ...shopTemplates,
  ...decisionTemplates,
  ...oneWayTemplates,
};

type Intersection<Each> = (Each extends unknown ? (each: Each) => void : never) extends (all: infer All) => void
  ? All
  : never;
type Templates = typeof SHARED & Intersection<(typeof kinds)[CaseKind]['messages']>;

/** The built-in wording. Customers' messages come in English, Dutch and Hindi; a tenant's policy may replace any. */
export const TEMPLATES = Object.assign(
  {},
  SHARED,
  ...Object.values(kinds).map(({ messages }) => messages),
) as Templates;
export type TemplateName = keyof Templates;
