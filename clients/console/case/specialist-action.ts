import type { CaseView } from '../../../policy/contracts/cases.ts';
import type { ConversationState, SpecialistAction } from '../../../policy/conversations/contracts.ts';
import { useAction } from '../lib/action.ts';
import { api, path, WAIT } from '../lib/api.ts';

export type Chat = Omit<CaseView, 'state'> & { state: CaseView['state'] & ConversationState };

type Fields<Type> = Omit<Extract<SpecialistAction, { type: Type }>, 'event_id' | 'type'>;

export const useSpecialistAction = <Type extends SpecialistAction['type']>(
  { id }: Chat,
  type: Type,
  options?: Parameters<typeof useAction<Fields<Type>, Chat>>[2],
) =>
  useAction<Fields<Type>, Chat>(
    `${type} ${id}`,
    (fields, event_id) => api.post(path`/v1/conversations/${id}/actions`, { ...fields, type, event_id }, WAIT),
    options,
  );
