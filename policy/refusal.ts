export type RefusalKind =
  | 'unauthenticated'
  | 'forbidden'
  | 'not_found'
  | 'conflict'
  | 'too_large'
  | 'too_many'
  | 'unavailable'
  | 'invalid';

export interface FieldProblem {
  /** A dotted path into the caller's input, such as `items.0.qty`. */
  field: string;
  cause: string;
}

/** An expected "no", worded for the person who asked. Every way in shows it as it is. */
export class Refusal extends Error {
  override readonly name = 'Refusal';
  readonly kind: RefusalKind;
  readonly problems: FieldProblem[];

  constructor(kind: RefusalKind, message: string, problems: FieldProblem[] = []) {
    super(message);
    this.kind = kind;
    this.problems = problems;
  }
}

export function refuseFields(problems: FieldProblem[], kind: RefusalKind = 'invalid'): Refusal {
  return new Refusal(kind, problems.map(({ field, cause }) => `${field}: ${cause}`).join('; '), problems);
}

export const refuseField = (field: string, cause: string, kind?: RefusalKind): Refusal =>
  refuseFields([{ field, cause }], kind);

/** The conflict that proves an earlier request with the same id to have been carried out. */
export const ID_ALREADY_USED = 'This id was already used with a different body';

export const notFound = (what: string): Refusal => new Refusal('not_found', `There is no such ${what}`);
export const conflict = (why: string): Refusal => new Refusal('conflict', why);
export const forbidden = (why: string): Refusal => new Refusal('forbidden', why);
