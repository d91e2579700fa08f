import { useEffect, useRef } from 'react';
import type { CustomerCase } from '../../../policy/contracts/customer-page.ts';
import { LIMITS } from '../../../policy/limits.ts';
import { useAction } from '../lib/action.ts';
import { useDraft } from '../lib/drafts.ts';
import { Trouble, useReader } from './frame.tsx';
import { useReportShown } from './shown.ts';

interface Props extends Pick<CustomerCase, 'messages' | 'busy'> {
  intro?: string;
  /** Given for a conversation, whose answers follow the customer unless they were shown. */
  token?: string;
}

export function Messages({ messages, busy, intro, token = '' }: Props) {
  const { words, format } = useReader();
  const log = useRef<HTMLDivElement>(null);
  useReportShown(log, token, messages);
  useEffect(() => {
    log.current?.scrollTo(0, log.current.scrollHeight);
  }, [messages.length, busy]);
  return (
    <div ref={log} className="log" role="log" aria-label={words.messages} tabIndex={0}>
      {intro && <p className="bubble out">{intro}</p>}
      {!intro && messages.length === 0 && <p className="quiet">{words.no_messages}</p>}
      {messages.map(({ direction, text, language, at, by_person }, index) => (
        <p key={index} className={`bubble ${direction}`}>
          <span lang={language} dir="auto">
            {text}
          </span>
          <small>
            {direction === 'in' && `${words.you} · `}
            {by_person && `${words.a_person} · `}
            {format.dateTime(at)}
          </small>
        </p>
      ))}
      {busy && <p className="quiet">{words.answering}</p>}
    </div>
  );
}

export function Composer({ name, send }: { name: string; send: (text: string, id: string) => Promise<unknown> }) {
  const { words } = useReader();
  const [text, setText, clear] = useDraft(`message ${name}`, '');
  const write = useAction(`write ${name}`, send, { inline: true, onDone: clear });
  const submit = (event: { preventDefault(): void }) => {
    event.preventDefault();
    if (text.trim()) write.run(text);
  };
  return (
    <>
      <Trouble error={write.error} />
      <form className="composer" onSubmit={submit}>
        <textarea
          aria-label={words.your_message}
          placeholder={words.your_message}
          rows={1}
          enterKeyHint="send"
          maxLength={LIMITS.text_length}
          value={text}
          readOnly={write.pending}
          onChange={({ target }) => setText(target.value)}
          onKeyDown={(event) => {
            // In a Hindi keyboard, Enter also picks a spelling.
            if (event.key === 'Enter' && !event.shiftKey && !event.nativeEvent.isComposing) submit(event);
          }}
        />
        <button disabled={write.pending}>{words.send}</button>
      </form>
    </>
  );
}
