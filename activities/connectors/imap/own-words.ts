import { runInNewContext } from 'node:vm';
import EmailReplyParser from 'email-reply-parser';
import { readConsent } from '../../../policy/conversations/language/consent.ts';
import { LIMITS } from '../../../policy/limits.ts';
import { splitWords } from '../../../policy/words.ts';

/** The parser's patterns are slow on a long line, and no reply needs more. */
const MOST_READ = { characters: 4 * LIMITS.text_length, per_line: 500 };
/** A usual mail takes a millisecond or two. */
const LONGEST_PARSE_MS = 500;

/** Outlook marks what it quotes only by a rule, or by these headings. */
const HISTORY =
  /^(?:_{20,}\s*$|-{2,} ?(?:Original Message|Oorspronkelijk bericht)|(?:From|Van|Von): .*\n(?:Sent|Date|Verzonden|Datum|Gesendet): )/m;
const GREETING = /^(?:hi|hello|hey|dear|hallo|hoi|beste|geachte|namaste)\b/i;
const SIGN_OFF =
  /^(?:[-_=+]{2,4}|(?:\w+ ){0,2}regards|best(?: wishes)?|cheers|(?:yours )?sincerely|(?:met )?(?:vriendelijke |hartelijke )?groet(?:en|jes)?|mvg|(?:sent from|get outlook|verzonden van(?:af|uit)|verstuurd vanaf)(?: [^\s,]+){1,4})[,.!]?$/i;
const TAKES_BACK = /\b(?:only|not|no|but|except|wait|keep|stop|please|p\.?s|alleen|niet|nee|maar|wacht)\b/i;
const IN_A_NAME = /^(?:van|von|de[nr]?|te[nr]?|het|of|and|at|team|there)$/;

/** A signature holds names, titles and addresses. A line with any other word may be part of the request. */
const saysSomething = (line: string): boolean =>
  TAKES_BACK.test(line) ||
  line.split(/\s+/).some((word) => /^[\p{Ll}\p{Lo}][\p{L}\p{M}']*[,.!?]?$/u.test(word) && !IN_A_NAME.test(word));

/** Some of the parser's patterns backtrack for many seconds, anyone can send mail, and only `vm` can stop a pattern. */
function withoutQuotes(text: string): string {
  const parse = () =>
    new EmailReplyParser()
      .read(text)
      .getFragments()
      .flatMap((part) => (part.isQuoted() ? [] : part.getContent()))
      .join('\n');
  try {
    return runInNewContext('parse()', { parse }, { timeout: LONGEST_PARSE_MS }) as string;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    return text.replaceAll(/^>.*\n?/gm, '');
  }
}

/** A mail's text without what it quotes, its greeting and its signature. A postscript stays. */
export function ownWords(text: string, sender: string): string {
  const wrapped = text
    .slice(0, MOST_READ.characters)
    .replaceAll(/\s+/g, (blanks) => (/\n[^]*\n/.test(blanks) ? '\n\n' : blanks))
    .replaceAll(new RegExp(`(.{${MOST_READ.per_line}}\\S{0,100}) ?`, 'g'), '$1\n');
  const [before_history = ''] = wrapped.replaceAll('\r\n', '\n').split(HISTORY);
  const all = withoutQuotes(before_history)
    .split('\n')
    .map((line) => line.trim());
  const [first = '', ...rest] = all.join('\n').trim().split('\n');
  const greets = rest.length > 0 && GREETING.test(first) && !saysSomething(first.replace(GREETING, ''));
  const lines = greets ? rest : [first, ...rest];

  const named = splitWords(sender);
  // A name may also begin an address, so it begins a signature only as the last line, or after a yes or no.
  const signs = (line: string, index: number) =>
    splitWords(line).some((word) => named.includes(word)) &&
    (index === lines.length - 1 || readConsent(lines.slice(0, index).join('\n')) !== 'unclear');
  const end = lines.findIndex(
    (line, index) => index > 0 && (SIGN_OFF.test(line) || (!saysSomething(line) && signs(line, index))),
  );
  const kept = lines.filter(
    (line, index) => end === -1 || index < end || (saysSomething(line) && !SIGN_OFF.test(line)),
  );
  return kept.join('\n').trim();
}
