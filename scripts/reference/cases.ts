import type { z } from 'zod';
import { CASE_KINDS, type CaseKind, KINDS } from '../../policy/case-kinds.ts';
import { supplierClaimState } from '../../policy/claims/contracts.ts';
import { waitingFor } from '../../policy/contracts/cases.ts';
import { conversationState } from '../../policy/conversations/contracts.ts';
import { issueBatchState } from '../../policy/issues/contracts.ts';
import { lateOrderState } from '../../policy/late-orders/contracts.ts';
import { recallState } from '../../policy/recalls/contracts.ts';
import { returnState } from '../../policy/returns/contracts.ts';
import { safetyReportState } from '../../policy/safety/contracts.ts';
import { substitutionState } from '../../policy/substitutions/contracts.ts';
import { sweepState } from '../../policy/sweeps/contracts.ts';
import { code, codes, choicesOf, fieldsOf, schemaOf, table } from './markdown.ts';

const STATES: Record<CaseKind, z.ZodType> = {
  return: returnState,
  supplier_claim: supplierClaimState,
  conversation: conversationState,
  late_order: lateOrderState,
  substitution: substitutionState,
  sweep: sweepState,
  issue_batch: issueBatchState,
  safety_report: safetyReportState,
  recall: recallState,
};

const stateOf = (kind: CaseKind) =>
  fieldsOf(schemaOf(STATES[kind])).map(([name, schema]) => {
    const inner = [...choicesOf(schema), ...fieldsOf(schema).map(([field]) => field)];
    return inner.length > 0 ? `${code(name)} (${codes(inner)})` : code(name);
  });

export const cases = () => [
  '# Cases',
  `A case is \`running\`, \`waiting\` or \`closed\`. Its \`waiting_for\` is one of ${codes(waitingFor.options)}. [The fine print](fine-print.md) has the rarer paths.`,
  ...CASE_KINDS.flatMap((kind) => {
    const { worked_by, outcomes, reasons, entry_statuses = [] } = KINDS[kind];
    const rows = [
      ['Worked by', codes(worked_by)],
      ['`outcome`', codes([...outcomes, 'cancelled'])],
      ['Its own reasons for an approval', codes(reasons)],
      ["Its entries' own statuses", codes(entry_statuses)],
      ['`state`', stateOf(kind).join('<br>')],
    ];
    return [
      `## ${kind}`,
      table(
        ['', 'Values'],
        rows.filter(([, values]) => values),
      ),
    ];
  }),
];
