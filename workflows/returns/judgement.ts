import type { Verdict } from '../../activities/core/approvals/apply.ts';
import type { ReservedGoods } from '../../activities/kinds/returns/steps/purchase.ts';
import { awaitApproval } from '../cases/approval.ts';
import type { RunningCase } from '../cases/running-case.ts';
import { supplierClaim } from '../claims/index.ts';
import { activitiesOf, orElse } from '../shared/activities.ts';
import { startCase } from '../shared/children.ts';

const { database, model } = activitiesOf<'return'>();

type Status = Verdict['status'];
type Judgement = Pick<Verdict, 'status' | 'kind'>;

/** May these goods come back? Each round ends in an answer, or in a wish for more photos and another round. */
export async function judgeGoods(aCase: RunningCase, goods: ReservedGoods): Promise<Judgement> {
  const { remedy_id, defect_claimed, has_photos } = goods;
  let defect: 'none' | 'open' | 'judged' = defect_claimed ? 'open' : 'none';

  for (let round = 1; ; round++) {
    const needs_photos = defect === 'open' || round > 1;
    if (needs_photos) await awaitPhotos(aCase, round);

    const suspected = (needs_photos || has_photos) && (await orElse(model.assessCondition(aCase.id, round), false));
    if (suspected && defect === 'none') {
      defect = 'open';
      continue;
    }

    if (defect === 'open') {
      const status = await establishDefect(aCase, remedy_id, round);
      if (status === 'photos_requested') continue;
      // A defect that only the photos suggested leaves an ordinary return when it is dismissed.
      if (status !== 'approved' && defect_claimed) {
        if (!goods.outlives_defect) return { status };
        await database.dismissDefect(aCase.id, remedy_id);
      }
      defect = 'judged';
    }

    const { approval_id, kind } = await database.applyReturnPolicy(aCase.id, remedy_id, round);
    if (approval_id === null) return { status: 'approved', kind };
    const verdict = await askPerson(aCase, approval_id);
    if (verdict.status !== 'photos_requested') return verdict;
  }
}

/** A confident classification confirms the defect, or else a person who inspects the goods. Either starts the claim. */
async function establishDefect(aCase: RunningCase, remedy_id: string, round: number): Promise<Status> {
  await orElse(model.classifyDefect(aCase.id, round), undefined);
  const weighed = await database.weighDefect(aCase.id, remedy_id, round);
  if (weighed.route === 'more_angles') return 'photos_requested';

  const inspection_id = weighed.route === 'inspection' ? weighed.approval_id : null;
  const status = inspection_id === null ? 'approved' : (await askPerson(aCase, inspection_id)).status;
  if (status === 'approved') {
    const claims = await database.confirmDefect(aCase.id, remedy_id, inspection_id);
    await Promise.all(claims.map((claim) => startCase(supplierClaim, claim)));
  }
  return status;
}

async function askPerson(aCase: RunningCase, approval_id: string): Promise<Verdict> {
  const verdict = await awaitApproval(aCase, approval_id);
  if (verdict.status === 'photos_requested') await database.passOnPhotoRequest(aCase.id, approval_id);
  return verdict;
}

const awaitPhotos = (aCase: RunningCase, round: number) =>
  aCase.until(
    () => database.checkPhotos(aCase.id, round),
    (alarm) => database.stopWaitingForPhotos(aCase.id, alarm.at_ms),
  );
