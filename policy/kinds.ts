// Every kind of case, under its name in the API and the database.
export { supplierClaimFacts as supplier_claim } from './claims/kind.ts';
export { conversationFacts as conversation } from './conversations/kind.ts';
export { issueBatchFacts as issue_batch } from './issues/kind.ts';
export { lateOrderFacts as late_order } from './late-orders/kind.ts';
export { returnCaseFacts as return } from './returns/kind.ts';
export { substitutionFacts as substitution } from './substitutions/kind.ts';
export { sweepFacts as sweep } from './sweeps/kind.ts';
export { recallFacts as recall } from './recalls/kind.ts';
export { safetyReportFacts as safety_report } from './safety/kind.ts';
