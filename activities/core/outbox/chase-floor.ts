import type { Phrase } from '../../../policy/messages/render.ts';
import { tellStaff, type WithoutCase } from './queue.ts';

/** Reminder `number` about goods that are still on a shelf. From the fourth on, only each doubling is sent. */
export async function chaseFloor(
  scope: WithoutCase,
  location_id: string,
  number: number,
  alert: Phrase,
): Promise<void> {
  const round = number < 4 ? number : 2 ** Math.floor(Math.log2(number));
  for (const role of ['floor', 'supervisor'] as const)
    await tellStaff({ ...scope, key: `${scope.key} ${role} ${round}` }, alert, { role, location_id });
}
