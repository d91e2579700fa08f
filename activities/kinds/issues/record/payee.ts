import type { Phrase } from '../../../../policy/messages/render.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { tellCustomer } from '../../../core/outbox/queue.ts';
import { answerIssue, issueOfRemedy } from './answers.ts';

/** Tells whoever a remedy is for. In a batch that is the customer of one issue, and elsewhere the case's. */
export async function tellPayee(scope: CaseScope, remedy: { id: string }, news: Phrase): Promise<string> {
  const issue = await issueOfRemedy(scope, remedy.id);
  return issue ? answerIssue(scope, issue, news) : tellCustomer(scope, news);
}
