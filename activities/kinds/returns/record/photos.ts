import { phrase } from '../../../../policy/messages/render.ts';
import { conflict, refuseField } from '../../../../policy/refusal.ts';
import { judgePhotos, type PhotoVerdict } from '../../../../policy/returns/photo-quality.ts';
import { countOf } from '../../../../policy/words.ts';
import { approvalsOfCase, updatePendingApproval } from '../../../core/cases/approval-rows.ts';
import { describeFiles } from '../../../core/cases/files.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { tellStaff } from '../../../core/outbox/queue.ts';
import type { Db } from '../../../db/database.ts';
import { updateState, stateOf } from './state.ts';

export const MOST_PHOTOS = 60;

/** New photos join the earlier ones, so a retake need only replace the photo that failed. */
export async function receivePhotos(scope: CaseScope, file_ids: string[], kept_ids: string[] = []): Promise<string> {
  if (scope.case.outcome !== null) throw conflict('This case takes no photos now');
  const photo_file_ids = [
    ...stateOf(scope).photo_file_ids.filter((id) => !(kept_ids.includes(id) && file_ids.includes(id))),
    ...file_ids,
  ];
  if (photo_file_ids.length > MOST_PHOTOS)
    throw refuseField('photo_file_ids', `a return holds at most ${MOST_PHOTOS} photos`);
  updateState(scope, {
    photo_file_ids,
    photos_in_last_set: file_ids.length,
    kept_photo_ids: [...stateOf(scope).kept_photo_ids, ...kept_ids],
  });

  for (const { id, status, brief, roles } of await approvalsOfCase(scope.trx, scope.case.id)) {
    if (status !== 'pending') continue;
    await updatePendingApproval(scope.trx, id, { brief: { ...brief, photo_file_ids } });
    await tellStaff(scope, phrase('photos_added', {}), { role: roles[0] ?? 'supervisor', approval_id: id, file_ids });
  }
  return `Received ${countOf(file_ids.length, 'photo')}`;
}

export const measuredPhotos = async (db: Db, tenant_id: string, ids: string[]) =>
  (await describeFiles(db, tenant_id, ids)).flatMap(({ id, measures }) =>
    measures ? [{ file_id: id, measures }] : [],
  );

/** Judges all the photos so far. Retakes are those of the last set sent, numbered as its sender would count them. */
export async function judgeCasePhotos(scope: CaseScope): Promise<PhotoVerdict> {
  const { photo_file_ids, photos_needed, photos_in_last_set, kept_photo_ids } = stateOf(scope);
  const photos = await measuredPhotos(scope.trx, scope.tenant.id, photo_file_ids);
  const verdict = judgePhotos(photos, { min_photos: photos_needed, kept_photo_ids });
  const earlier = photos.length - photos_in_last_set;
  const retakes = verdict.retakes
    .filter(({ position }) => position > earlier)
    .map((retake) => ({ ...retake, position: retake.position - earlier }));
  return { ...verdict, retakes };
}
