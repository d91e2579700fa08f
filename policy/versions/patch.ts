import mergePatch from 'json-merge-patch';
import { problemsOf } from '../contracts/parse.ts';
import { type Policy, policyDocument } from '../contracts/policy.ts';
import { refuseField, refuseFields } from '../refusal.ts';
import { checkPolicy } from './check.ts';

/** A copy of `policy` with a JSON merge patch applied. */
export function patched(policy: Policy, patch: Record<string, unknown>): Policy {
  // A client may send back what it read, and these two are no settings.
  const { version: _version, returns_policy_text, ...changes } = patch;
  if (returns_policy_text !== undefined && !('returns_policy' in changes))
    throw refuseField('returns_policy_text', 'is only shown; edit returns_policy');
  const result = checkPolicy(mergePatch.apply(structuredClone(policy), structuredClone(changes)));
  // A mistyped name that is set to null leaves no trace in the result.
  const unknown = policyDocument.safeParse(changes).error?.issues.filter(({ code }) => code === 'unrecognized_keys');
  if (unknown?.length) throw refuseFields(problemsOf(unknown));
  return result;
}

function pathsIn(patch: unknown, path: string[] = []): string[][] {
  if (patch === undefined) return [];
  if (typeof patch !== 'object' || patch === null || Array.isArray(patch)) return [path];
  return Object.entries(patch).flatMap(([name, inner]) => pathsIn(inner, [...path, name]));
}

const changedPaths = (from: Policy, to: Policy) => pathsIn(mergePatch.generate(from, to));
const overlap = (a: string[], b: string[]) => a.every((name, depth) => name === (b[depth] ?? name));

/** The settings that changed between `read` and `current`, and that `next` would change again. */
export function overwrittenSettings(read: Policy, current: Policy, next: Policy): string[] {
  const theirs = changedPaths(read, current);
  return changedPaths(current, next)
    .filter((mine) => theirs.some((path) => overlap(path, mine)))
    .map((path) => path.join('.'));
}
