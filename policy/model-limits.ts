/** The `maximumAttempts` of an activity that asks a model. On the last, the gateway gives up and does not throw. */
export const MODEL_ATTEMPTS = 3;

/** The most that `MODEL_TIMEOUT` may allow one request. */
export const MODEL_LONGEST_REQUEST_MS = 60_000;

/** How long a request may wait for one of the tenant's others to end. */
export const MODEL_LONGEST_TURN_MS = 15_000;

/** The `startToCloseTimeout` of such an activity: a model, its fallback, and the database work around them. */
export const MODEL_LONGEST_ATTEMPT_MS = 2 * (MODEL_LONGEST_TURN_MS + MODEL_LONGEST_REQUEST_MS) + 10_000;

/** The longest `retry-after` worth waiting for while someone stands at a till. */
export const MODEL_LONGEST_WAIT_MS = 10_000;
