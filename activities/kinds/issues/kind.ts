import type { KindModule } from '../../core/cases/kind.ts';
import { remedyOfTopic, resolveIssueOf, tellPayeeOfIssue } from './record/answers.ts';
import { applyToIssue } from './record/events.ts';
import { record } from './record/state.ts';
import { issueActivities } from './steps/index.ts';
import { dueReplacement } from './steps/replacing.ts';
import { classifyIssues } from './steps/tasks/classify-issues.ts';
import { explainClusters } from './steps/tasks/explain-clusters.ts';

export const issueBatches = {
  record,
  activities: issueActivities,
  model_tasks: [classifyIssues, explainClusters],
  events: {
    paid_out: applyToIssue,
    pay_another_way: applyToIssue,
    told_in_person: applyToIssue,
    contact: applyToIssue,
  },
  // Its issues are erased one by one, since each is another customer's.
  redact: () => ({}),
  daily: { name: 'issue_batch', workflow: 'scheduledIssueBatch', at: (policy) => policy.issues.at },
  dueWork: dueReplacement,
  onRemedySettled: resolveIssueOf,
  remedyToldBy: remedyOfTopic,
  tellPayee: tellPayeeOfIssue,
} satisfies KindModule;
