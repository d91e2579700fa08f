// Every kind of case, under its name in `policy/kinds.ts`. Wiring does not compile while one is missing.
export { supplierClaims as supplier_claim } from './claims/kind.ts';
export { conversations as conversation } from './conversations/kind.ts';
export { issueBatches as issue_batch } from './issues/kind.ts';
export { lateOrders as late_order } from './late-orders/kind.ts';
export { returns as return } from './returns/kind.ts';
export { substitutions as substitution } from './substitutions/kind.ts';
export { sweeps as sweep } from './sweeps/kind.ts';
export { recalls as recall } from './recalls/kind.ts';
export { safetyReports as safety_report } from './safety/kind.ts';
