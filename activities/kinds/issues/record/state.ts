import { issueBatchRequest, issueBatchState } from '../../../../policy/issues/contracts.ts';
import { caseRecord } from '../../../core/cases/record.ts';

export const record = caseRecord(issueBatchRequest, issueBatchState);
export const { stateOf, updateState } = record;
