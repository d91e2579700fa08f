import { asyncLocalStorage } from '@temporalio/activity';

/** Tells Temporal how far a long activity has got, and so that its worker lives. Outside an activity it does nothing. */
export const reportProgress = (progress: string): void => asyncLocalStorage.getStore()?.heartbeat(progress);
