import type { SupplierClaimRequest, SupplierClaimState } from '../../../policy/claims/contracts.ts';
import type { KindModule } from '../../core/cases/kind.ts';
import { changeClaim } from './record/change.ts';
import { advanceClaim, record } from './record/state.ts';
import { withdrawClaim } from './record/withdraw.ts';
import { supplierClaimActivities } from './steps/index.ts';

export const supplierClaims = {
  record,
  activities: supplierClaimActivities,
  events: {
    acknowledged: (scope) => advanceClaim(scope, 'acknowledged'),
    accepted: (scope, { amount_minor }) => advanceClaim(scope, 'accepted', amount_minor),
    rejected: (scope) => advanceClaim(scope, 'rejected'),
    credited: (scope, { amount_minor }) => advanceClaim(scope, 'credited', amount_minor),
  },
  redact: () => ({
    request: { photo_file_ids: [], fault_description: null, explanation: null },
    state: { evidence_ref: null },
  }),
  shows_request: true,
  deferred: { withdraw_claim: withdrawClaim, change_claim: changeClaim },
  async onCancel(scope) {
    await advanceClaim(scope, 'cancelled');
  },
} satisfies KindModule<SupplierClaimRequest, SupplierClaimState>;
