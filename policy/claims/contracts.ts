import { z } from 'zod';

export const supplierClaimStatus = z.enum([
  'submitted',
  'acknowledged',
  'accepted',
  'rejected',
  'credited',
  'cancelled',
]);
export type SupplierClaimStatus = z.infer<typeof supplierClaimStatus>;

/** The evidence as it stood when the claim opened. `return_id` is the return or the recall that opened it. */
export const supplierClaimRequest = z.object({
  return_id: z.string(),
  supplier_id: z.string().nullable(),
  order_id: z.string().nullable(),
  lines: z.array(z.object({ sku: z.string(), name: z.string(), qty: z.number(), amount_minor: z.int() })),
  photo_file_ids: z.array(z.string()),
  fault_description: z.string().nullable(),
  fault_type: z.string(),
  confidence: z.number().nullable(),
  explanation: z.string().nullable(),
  confirmed_by: z.enum(['model', 'inspection']),
});
export type SupplierClaimRequest = z.infer<typeof supplierClaimRequest>;

export const supplierClaimState = z.object({
  rma_status: supplierClaimStatus,
  changed_at: z.string(),
  return_id: z.string(),
  supplier_id: z.string().nullable(),
  /** `purchasing` if no email has reached the supplier, so that a person must pass the package on. */
  submitted_to: z.enum(['supplier', 'purchasing']).nullable(),
  evidence_ref: z.string().nullable(),
  claimed_minor: z.int(),
  accepted_minor: z.int().nullable(),
  credited_minor: z.int().nullable(),
});
export type SupplierClaimState = z.infer<typeof supplierClaimState>;
