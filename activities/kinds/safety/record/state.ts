import { safetyReportRequest, safetyReportState } from '../../../../policy/safety/contracts.ts';
import { caseRecord } from '../../../core/cases/record.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';

export const record = caseRecord(safetyReportRequest, safetyReportState);
export const { requestOf, stateOf, updateState } = record;

export const harmInWords = (scope: CaseScope): string => stateOf(scope).harm.replace('other_', '').replace('_', ' ');
