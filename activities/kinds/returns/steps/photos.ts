import { z } from 'zod';
import { type Phrase, phrase } from '../../../../policy/messages/render.ts';
import type { PhotoRequest } from '../../../../policy/returns/contracts.ts';
import type { PhotoVerdict } from '../../../../policy/returns/photo-quality.ts';
import { after } from '../../../../policy/time.ts';
import { getApproval } from '../../../core/cases/approval-rows.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import { audit, type CaseScope } from '../../../core/cases/scope.ts';
import { tellCustomer } from '../../../core/outbox/queue.ts';
import { messagesOfCase } from '../../../core/outbox/rows.ts';
import { wasHeard } from '../../../core/outbox/telling.ts';
import { checkOnce } from '../../../core/steps/check.ts';
import { step, whileUnderway } from '../../../core/steps/step.ts';
import { judgeCasePhotos } from '../record/photos.ts';
import { noteTried, stateOf, updateState } from '../record/state.ts';

/** From now on the photos pass only with at least one more usable one than there is. */
export async function wantAnotherPhoto(
  scope: CaseScope,
  wish: Partial<Pick<PhotoRequest, 'angles' | 'note'>>,
): Promise<void> {
  const { usable_file_ids } = await judgeCasePhotos(scope);
  updateState(scope, {
    photos_needed: Math.max(stateOf(scope).photos_needed, usable_file_ids.length + 1),
    photos_in_last_set: 0,
    photo_request: newRequest(scope, wish),
  });
}

const newRequest = ({ now, tenant }: CaseScope, wish: Partial<PhotoRequest> = {}): PhotoRequest => ({
  angles: [],
  note: null,
  retakes: [],
  missing: 0,
  told_after_photos: null,
  deadline: after(now, tenant.policy.returns.photo_deadline).toISOString(),
  overdue: false,
  ...wish,
});

function needsOf({ retakes, missing }: PhotoVerdict, { angles, note }: PhotoRequest): Phrase[] {
  const named = [
    ...retakes.map(({ problem, position }) => phrase(`retake_${problem}`, { position })),
    ...angles.map((angle) => phrase(`angle_${angle}`, {})),
    ...(note ? [phrase('need_as_noted', { note })] : []),
  ];
  const count = missing - named.length;
  return count <= 0 ? named : [...named, count === 1 ? phrase('need_one_more', {}) : phrase('need_more', { count })];
}

export function photoActivities(dependencies: Dependencies) {
  const { db } = dependencies;
  return {
    /** Measured in code, so it works offline. After each set that falls short, it says which photo to retake and why. */
    checkPhotos: (case_id: string, round: number) =>
      checkOnce<null>(dependencies, case_id, `photos ${round}`, z.null(), async (scope) => {
        const verdict = await judgeCasePhotos(scope);
        const { photo_request, photo_file_ids } = stateOf(scope);
        // Staff can look at goods that have arrived.
        if (verdict.passed || photo_request?.overdue || stateOf(scope).counted) {
          updateState(scope, { photo_request: null });
          return { result: null };
        }

        const request = photo_request ?? newRequest(scope);
        if (request.told_after_photos !== photo_file_ids.length) {
          const { retakes, missing } = verdict;
          updateState(scope, {
            photo_request: { ...request, retakes, missing, told_after_photos: photo_file_ids.length },
          });
          await audit(scope, {
            action: 'photos.requested',
            summary: `Asked for photos: ${missing} more needed`,
            result: { retakes, missing },
          });
          await tellCustomer(scope, phrase('photos_needed', { needs: needsOf(verdict, request) }), {
            needs_page: true,
          });
        }
        return {
          waiting_for: 'photos',
          alarm: { at_ms: Date.parse(request.deadline), summary: 'Deadline for photos', number: round },
        };
      }),

    /** The return then goes on to a person with the photos that there are. */
    stopWaitingForPhotos: (case_id: string, deadline_ms: number): Promise<void> =>
      whileUnderway(db, case_id, async (scope) => {
        const { photo_request } = stateOf(scope);
        if (photo_request && Date.parse(photo_request.deadline) === deadline_ms) {
          updateState(scope, { photo_request: { ...photo_request, overdue: true } });
          const asking = (await messagesOfCase(scope.trx, case_id)).findLast((m) => m.template === 'photos_needed');
          if (asking && !wasHeard(asking)) noteTried(scope, 'The request for photos did not reach the customer');
        }
      }),

    passOnPhotoRequest: (case_id: string, approval_id: string): Promise<void> =>
      step(db, case_id, `photos for ${approval_id}`, async (scope) => {
        const { decision } = await getApproval(scope.trx, approval_id);
        await wantAnotherPhoto(scope, { note: decision?.customer_note || null });
      }),
  };
}
