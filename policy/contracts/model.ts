import { z } from 'zod';

export const ModelTier = z.enum(['economy', 'standard', 'top']);
export type ModelTier = z.infer<typeof ModelTier>;

export const ModelOutcome = z.enum([
  'answered',
  'cannot_know', // the offline model has no rule that applies
  'refused',
  'truncated',
  'bad_answer', // not the schema, or at odds with known facts
  'rate_limited',
  'overloaded',
  'timeout',
  'unavailable', // no connection, a server error or a garbled response
  'rejected', // a wrong key, an unknown model or a request that the API does not take
  'spend_limit', // the provider's own cap on the account
  'cancelled',
]);
export type ModelOutcome = z.infer<typeof ModelOutcome>;

/** Why the caller must turn to a template or a person. */
export const NoAnswerCause = z.enum(['offline', 'over_budget', 'spend_limit', 'refused', 'bad_answer', 'unavailable']);
export type NoAnswerCause = z.infer<typeof NoAnswerCause>;

const count = z.int().nonnegative();

export const ModelCall = z.object({
  tenant_id: z.string(),
  case_id: z.string().nullable(),
  task: z.string(),
  tier: ModelTier,
  model: z.string(),
  offline: z.boolean(),
  outcome: ModelOutcome,
  input_tokens: count.describe('Prompt tokens that were neither written to the cache nor read from it'),
  output_tokens: count.describe('Thinking included'),
  cache_write_tokens: count,
  cache_read_tokens: count,
  cost_micro_usd: count,
  latency_ms: count,
});
export type ModelCall = z.infer<typeof ModelCall>;

// The descriptions below are part of the prompts: the model reads them with the schema.

const printed = (what: string) => z.string().min(1).max(100).nullable().describe(what);
const fraction = (what: string) => z.number().min(0).max(1).describe(what);
const showsProduct = () => z.boolean().describe('Whether the photos show something that could be the named product');

export const ReceiptReading = z.object({
  legible: z.boolean().describe('Whether this is a receipt on which at least one of the other fields can be read'),
  receipt_number: printed('The receipt, bill or invoice number, without its label'),
  order_id: printed('The order number, without its label'),
  date: z.iso.date().nullable().describe('The day of the sale; null if day and month could be either way round'),
  total: printed('The grand total exactly as printed, with its separators and any currency sign'),
  card_last_four: z
    .string()
    .regex(/^\d{4}$/)
    .nullable()
    .describe('The last four digits of the payment card'),
});
export type ReceiptReading = z.infer<typeof ReceiptReading>;

export const ConditionAssessment = z.object({
  shows_product: showsProduct(),
  is_worn: z.boolean().describe('Whether it has been used beyond unpacking it or trying it on'),
  defect_suspected: z.boolean().describe('Whether a fault of materials or workmanship is visible'),
  condition_score: fraction('1 is as new, 0.5 is clearly used, 0 is unusable'),
  confidence: fraction('The chance that an inspector holding it would agree'),
});
export type ConditionAssessment = z.infer<typeof ConditionAssessment>;

const FaultType = z.enum([
  'sole_separation',
  'sole_cracking',
  'heel_failure',
  'stitching_failure',
  'upper_split',
  'surface_peeling',
  'discolouration',
  'fastener_failure',
  'lining_or_insole_failure',
  'cushioning_failure',
  'mismatched_pair',
  'other_defect',
  'accidental_damage',
  'wear_and_tear',
  'no_fault_found',
]);
export type FaultType = z.infer<typeof FaultType>;

/** Findings that are not the maker's fault, however confident the classifier is. */
export const NOT_DEFECTS: readonly FaultType[] = ['accidental_damage', 'wear_and_tear', 'no_fault_found'];

export const PhotoAngle = z.enum(['fault_close_up', 'whole_pair', 'side', 'sole', 'heel', 'inside', 'size_label']);
export type PhotoAngle = z.infer<typeof PhotoAngle>;

export const DefectClassification = z.object({
  shows_product: showsProduct(),
  fault_type: FaultType,
  confidence: fraction('The chance that an inspector holding it would choose the same fault_type'),
  missing_angles: z.array(PhotoAngle).describe('Views that are absent and without which the fault cannot be judged'),
  explanation: z.string().min(1).max(600).describe('One or two plain sentences on what is visible, and where'),
});
export type DefectClassification = z.infer<typeof DefectClassification>;
