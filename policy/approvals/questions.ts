import type { ApprovalSubject } from '../contracts/cases.ts';

/** What an approver is asked, in Slack and in the console. */
export const APPROVAL_QUESTIONS: Record<ApprovalSubject, string> = {
  remedy: 'Approve this?',
  sale: 'Which sale was it?',
  entries: 'Approve these entries?',
  recall: 'Recall these goods?',
  defect: 'Is this a defect?',
  stock_source: 'Where should the goods come from?',
  surcharge: 'May this price difference be booked?',
  pick_report: "Has the picker's report been seen to?",
  parcel: 'Pay without the parcel?',
  reading: 'What is this complaint about?',
};
