import { mentionsDefect } from './defects.ts';
import { type Candidate, mentioned } from './mentions.ts';

const VERB =
  /(?<!\bso )\b(?:is|are|was|were|has|have|came|arrived|want|need|like|return|refund|send|keep\w*|fine|changed)\b|\w['’](?:t|s|re|m|d)\b/i;
const REFERS_BACK = /^\s*(?:they|both)\b/i;
const KEEPS = /\bkeep(?:ing)?\b|\b(?:is|are|['’]s|works?) (?:fine|ok(?:ay)?|great|good|perfect)\b/i;
const TAKES_BACK = /\b(?:not|but|return|refund|exchange|swap|replace)\b|n['’]t|\bkeeps? \w+ing\b/i;

/** A message's clauses. A bare name stays with the clause beside it, as in "the kettle and the mug are broken". */
function statementsOf(text: string): string[] {
  return text.split(/[.;!?]\s|\n|\sbut\s/i).flatMap((sentence) => {
    const statements: string[] = [];
    let bare = '';
    for (const part of sentence.split(/,\s|\s(?:and|plus)\s/i)) {
      bare += `${part}, `;
      if (!VERB.test(part) && !mentionsDefect(part)) continue;
      statements.push(REFERS_BACK.test(part) ? `${statements.pop() ?? ''}${bare}` : bare);
      bare = '';
    }
    return [...statements.slice(0, -1), `${statements.at(-1) ?? ''}${bare}`];
  });
}

/** The goods that the customer calls faulty. A fault that names none of them may be about any. */
export function calledFaulty(messages: string[], goods: readonly Candidate[]): string[] {
  const faults = messages.flatMap(statementsOf).filter(mentionsDefect);
  const named = faults.flatMap((fault) => mentioned(fault, goods));
  return named.length > 0 || faults.length === 0 ? named : goods.map(({ id }) => id);
}

const EXCEPT =
  /\b(?:except|apart from|other than|but not|not the|without|besides|(?<=(?:all|everything) )but|behalve)\b(?:(?!\b(?:return|refund|exchange|send|want|but)\b)[^.;!?])*/gi;

/** The goods that are named only to say that they stay. Messages come newest first, and the newest to name one decides. */
export function calledKept(messages: string[], goods: readonly Candidate[]): string[] {
  const stays = (statement: string) =>
    KEEPS.test(statement) && !TAKES_BACK.test(statement) && !mentionsDefect(statement);
  const namedIn = (some: string[]) => some.flatMap((statement) => mentioned(statement, goods));
  const fates = new Map<string, boolean>();
  for (const message of messages.toReversed()) {
    const excepted = [...message.matchAll(EXCEPT)].map(([words]) => words).filter((words) => !mentionsDefect(words));
    const statements = statementsOf(excepted.reduce((rest, words) => rest.replace(words, ''), message));
    for (const id of namedIn([...excepted, ...statements.filter(stays)])) fates.set(id, true);
    for (const id of namedIn(statements.filter((statement) => !stays(statement)))) fates.set(id, false);
  }
  return [...fates].flatMap(([id, is_kept]) => (is_kept ? id : []));
}

const DESCRIBES =
  /^\W*(?:(?:because|as|since|so|but) )?(?:it|they|this|these|one|(?:the|my) [\p{L} -]{1,40}?)(?:['’](?:s|re)| (?:is|are|was|were|has|have|does|do|did|won|will|can|came|arrived|keeps?|stopped|makes?|smells?|went))/iu;
const OWN_CHOICE =
  /\b(?:mind|fits?|too \w+|size|small|big|large|tight|loose|colou?r|style|suits?|for me|like|need(?:ed)?|want(?:ed)?|mistake|accident|gift|present|cheaper|unopened|unused|unworn|new|worn|used|tags?|box|order(?:ed)?|delivered|ago|yesterday|last \w+|fine|ok|okay|good|great|perfect|code|e-?mail|number|address|return\w*|refund\w*)\b/i;

/** Whether the customer has said something of the goods that is neither a known fault nor plainly their own choice. */
export function isReasonUnclear(messages: string[], goods: readonly Candidate[]): boolean {
  if (
    messages.some(
      (message) =>
        mentionsDefect(message) || /\bchanged my mind\b|\bnot (?:broken|faulty|damaged|defective)/i.test(message),
    )
  )
    return false;
  const isAboutGoods = (clause: string) =>
    /^\W*(?:\w+ )?(?:it|they|this|these)\b/i.test(clause) || mentioned(clause, goods).length > 0;
  return messages
    .flatMap((message) => message.split(/[.;!?,]\s|\n|\s(?=because|but|since)|\sand\s/i))
    .some((clause) => DESCRIBES.test(clause) && isAboutGoods(clause) && !OWN_CHOICE.test(clause));
}
