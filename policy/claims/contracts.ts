import { z } from 'zod';

export const claimStatus = z.enum(['submitted', 'acknowledged', 'accepted', 'rejected', 'credited', 'cancelled']);
export type ClaimStatus = z.infer<typeof claimStatus>;

/** The evidence as it stood when the defect was confirmed. */
export const claimRequest = z.object({
  return_id: z.string(),
  supplier_id: z.string().nullable(),
  order_id: z.string(),
  lines: z.array(z.object({ sku: z.string(), name: z.string(), qty: z.number(), amount_minor: z.int() })),
  photo_file_ids: z.array(z.string()),
  fault_description: z.string().nullable(),
  fault_type: z.string(),
  confidence: z.number().nullable(),
  explanation: z.string().nullable(),
  confirmed_by: z.enum(['model', 'inspection']),
});
export type ClaimRequest = z.infer<typeof claimRequest>;

export interface ClaimState {
  rma_status: ClaimStatus;
  changed_at: string;
  return_id: string;
  supplier_id: string | null;
  /** `purchasing` if no email has reached the supplier, so that a person must pass the package on. */
  submitted_to: 'supplier' | 'purchasing' | null;
  evidence_ref: string | null;
  claimed_minor: number;
  accepted_minor: number | null;
  credited_minor: number | null;
}
