import { before } from '../../../policy/time.ts';
import type { Dependencies } from '../../core/cases/dependencies.ts';
import { appendAudit } from '../../core/tenants/audit.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import { deleteOldPhotos, deleteOldTranscripts } from './retention.ts';

const KINDS = {
  photos: { period: 'photo_days', deleteOld: deleteOldPhotos },
  transcripts: { period: 'transcript_days', deleteOld: deleteOldTranscripts },
} as const;

export const retentionActivities = ({ db }: Dependencies) => ({
  /** Deletes one page, by the policy in force and not the one that a case pinned. Returns how much that was. */
  deleteExpired: (tenant_id: string, kind: keyof typeof KINDS): Promise<number> =>
    db.transaction(async (trx) => {
      const { policy, policy_version } = await loadTenant(trx, tenant_id);
      const days = policy.retention[KINDS[kind].period];
      const count = await KINDS[kind].deleteOld(trx, tenant_id, before(new Date(), `${days}d`));
      if (count === 0) return 0;
      const summary = `Deleted ${kind} older than ${days} days: ${count}`;
      await appendAudit(
        trx,
        { tenant_id, policy_version },
        { action: `retention.${kind}`, summary, result: { count } },
      );
      return count;
    }),
});
