import { type Block, type Briefing, callsIn, type Entry, type Heard, textIn } from '../../../../model/conversation.ts';
import { handOff, takeTurn } from './turn.ts';
import type { Outcome, Script, Situation } from './script.ts';

/** The agent's next entry by general rules. Like a model, it knows only the transcript, and acts only through tools. */
export function offlineAgent(transcript: Entry[]): Block[] {
  const began = transcript.findLastIndex(({ heard }) => heard);
  const situation = situationOf(transcript.slice(0, began + 1));
  const steps = transcript.slice(began + 1).filter(({ role }) => role === 'user');
  // An entry that holds no results says that a reply was withheld.
  const withheld = steps.findLastIndex(({ content }) => outcomesIn(content).length === 0);
  const script: Script = withheld < 0 ? takeTurn(situation) : handOff(situation, 'My reply could not be sent.');

  let next = script.next([]);
  for (const { content } of steps.slice(withheld + 1)) if (!next.done) next = script.next(outcomesIn(content));
  if (next.done) return [{ type: 'text', text: next.value }];
  return next.value.map((made, index) => ({ type: 'tool_use', id: `offline_${transcript.length}_${index}`, ...made }));
}

const outcomesIn = (content: Block[]): Outcome[] =>
  content.flatMap((block) => {
    if (block.type !== 'tool_result' || typeof block.content !== 'string') return [];
    const value: unknown = JSON.parse(block.content);
    return [block.is_error ? (value as Outcome) : { output: value }];
  });

/** Money or other goods, it is the same goods that come back. */
const subjectOf = ({ intent }: Briefing) => (intent === 'exchange' ? 'return_or_refund' : intent);

function situationOf(transcript: Entry[]): Situation {
  const turns = transcript.flatMap(({ heard }) => heard ?? []).toReversed();
  const [now] = turns;
  if (!now) throw new Error('The transcript holds no message');
  // A request goes back for as long as each message answered a question about the same thing.
  const isEarlierRequest = ({ briefing }: Heard, index: number) =>
    index > 0 &&
    (subjectOf(briefing) !== subjectOf(now.briefing) ||
      briefing.consent === 'yes' ||
      !turns[index - 1]?.asked.includes('?'));
  const length = turns.findIndex(isEarlierRequest);
  const history = turns.map(({ text }) => text);
  return {
    ...now.briefing,
    text: now.text,
    history,
    request: length < 0 ? history : history.slice(0, length),
    replies: transcript
      .filter(({ role, content }) => role === 'assistant' && callsIn(content).length === 0)
      .map(({ content }) => textIn(content))
      .toReversed(),
  };
}
