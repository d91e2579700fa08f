import { createHash } from 'node:crypto';
import { stringify } from 'safe-stable-stringify';

/** The same for equal JSON values, whatever the order of their keys. */
export const hashOf = (value: unknown): string =>
  createHash('sha256')
    .update(stringify(value) ?? '')
    .digest('hex');

/** A short id that always follows from the same parts and does not reveal them. */
export const derivedId = (...parts: string[]): string => hashOf(parts).slice(0, 20);

const isEmpty = (value: unknown) => value === null || value === false || (Array.isArray(value) && value.length === 0);

/** Ignores empty fields, so that a retry still matches after a release has added one with an empty default. */
export const hashOfBody = (body: object): string =>
  hashOf(stringify(body, (_, value: unknown) => (isEmpty(value) ? undefined : value)));
