import pg from 'pg';

/**
 * Call this before an error is read as another system's silence. It throws on what went wrong in our own code or
 * database, so that the activity fails and is logged as an error, and the watchdog flags a case that stays stuck.
 */
export function rethrowIfOurs(error: unknown): void {
  // `fetch` reports a network failure as a TypeError too, but with a cause.
  const is_bug =
    error instanceof TypeError ? !error.cause : error instanceof ReferenceError || error instanceof RangeError;
  if (is_bug || error instanceof pg.DatabaseError) throw error;
}
