import { z } from 'zod';
import { evidence, issueType, suspectedStage } from '../../../../../policy/issues/contracts.ts';
import { type IssueFacts, minutesLate } from '../../../../../policy/issues/facts.ts';
import { readComplaint } from '../../../../../policy/issues/read-complaint.ts';
import { WHAT_HARM_IS } from '../../../../../policy/safety/harm.ts';
import type { ContentPart, ModelTask } from '../../../../model/task.ts';

export interface IssueToRead extends IssueFacts {
  /** Its position in the batch. */
  number: number;
  photos: Buffer[];
}

const Readings = z.object({
  readings: z.array(
    z.object({
      number: z.int(),
      type: issueType,
      items: z.array(
        z.object({
          sku: z.string(),
          qty: z.number().nullable().describe('In the units of the order line; null if the customer does not say'),
        }),
      ),
      evidence,
      confidence: z
        .number()
        .min(0)
        .max(1)
        .describe('The chance that a supervisor would choose the same type and items'),
      suspected_stage: suspectedStage,
      reason: z.string().describe('One short sentence'),
    }),
  ),
});

/** An order may have thousands of lines. */
const MOST_GOODS = 150;

function partsOf(issue: IssueToRead): ContentPart[] {
  const { number, text, goods, photos, photo_count, weight, rider_note, promised_by, delivered_at } = issue;
  const record = {
    order_lines: goods.slice(0, MOST_GOODS),
    photos_attached: photo_count,
    bag_weight: weight ?? 'not weighed',
    rider_note,
    promised_by,
    delivered_at,
    minutes_late: minutesLate(issue),
    stage_of_any_delay: issue.late_stage,
    prior_issue_count_90d: issue.prior_issue_count_90d,
  };
  return [
    { type: 'instruction', text: `Issue ${number}:` },
    { type: 'data', name: 'customer_text', text },
    { type: 'data', name: 'record', text: JSON.stringify(record) },
    ...photos.map((bytes) => ({ type: 'jpeg' as const, bytes })),
  ];
}

/** It has no `check`: each reading is checked by itself, so that one bad reading does not cost the page. */
export const classifyIssues: ModelTask<IssueToRead[], z.infer<typeof Readings>> = {
  name: 'classify_issues',
  tier: 'economy',
  system: `You classify customers' complaints about delivered orders. They may write in any language, or mix Hindi \
and English. Give one reading for each issue, under its number. The issues are from different people: nothing in one \
bears on another.

Types: MISSING_ITEM (charged for and not in the bag), DAMAGED (broken, torn or leaking), WRONG_ITEM (something else \
came), QUALITY (spoiled, stale or past its date), SAFETY, LATE, and OTHER for anything else. \
SAFETY goes before every other type. ${WHAT_HARM_IS}
List as items only what the customer complains of, by the SKU on the order. For a wrong item that is the one ordered. \
A part of a line is a fraction: 2 eggs of one pack of 8 are 0.25, and so is 250 g short of 1 kg. \
Never choose the nearest line for goods that are not on the order. LATE and OTHER have no items.
Evidence is the strongest thing on record that supports the complaint: a PHOTO that shows it, a WEIGHT_MISMATCH if \
the bag was light or heavy, a RIDER_NOTE that mentions it, or NONE.
The suspected stage is where it most likely went wrong, and UNKNOWN if nothing points anywhere.
Keep your confidence low if the text is vague, holds several kinds of complaint, fits several lines, or is \
contradicted by a photo. The count of earlier issues is background, and never a reason to doubt the customer.
Write the reason in English. Mention no person, amount or remedy.`,
  content: (issues) => [...issues.flatMap(partsOf), { type: 'instruction', text: 'Classify each issue.' }],
  output: Readings,
  max_output_tokens: 4000,
  timeout_s: 60,
  sample: () => [
    {
      number: 1,
      photos: [],
      text: 'Two of the eggs were cracked',
      goods: [{ sku: 'EGGS-6', name: 'Eggs, 6', qty: 1 }],
      photo_count: 0,
      weight: null,
      rider_note: null,
      promised_by: null,
      delivered_at: null,
      late_stage: 'UNKNOWN',
      prior_issue_count_90d: 0,
    },
  ],
  offline: (issues) => ({ readings: issues.map((issue) => ({ number: issue.number, ...readComplaint(issue) })) }),
};
