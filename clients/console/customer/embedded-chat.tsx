import { useQuery } from '@tanstack/react-query';
import type { ShopFront } from '../../../policy/contracts/customer-page.ts';
import { createClient, path } from '../lib/api.ts';
import { useDraft } from '../lib/drafts.ts';
import { Composer, Messages } from './chat.tsx';
import { Documents } from './documents.tsx';
import { Frame, Trouble, useReader, Waiting } from './frame.tsx';
import { isExpired, sendEvent, useCase } from './link.ts';
import { QuickReplies } from './quick-answers.tsx';
import { ReturnLinks } from './return-links.tsx';

const visitor = createClient(() => ({}));

export function EmbeddedChat({ shop_id }: { shop_id: string }) {
  const url = path`/v1/customer/shops/${shop_id}`;
  const { data: shop, error } = useQuery({
    queryKey: [url],
    queryFn: () => visitor.get<ShopFront>(url),
    staleTime: 'static',
  });
  return (
    <Frame shop={shop} prefer={new URLSearchParams(location.search).getAll('language')} embedded>
      {shop ? <Chat shop_url={url} /> : <Waiting error={error} />}
    </Frame>
  );
}

/** The token lasts as long as the tab, so the chat follows a visitor from page to page, and is gone for the next one. */
function Chat({ shop_url }: { shop_url: string }) {
  const { words, language } = useReader();
  const [token, setToken, forget] = useDraft<string>(`chat ${shop_url}`, '');
  const { data: aCase, error } = useCase(token || null);

  async function send(text: string, id: string) {
    if (token) await sendEvent(token, { event_id: id, type: 'reply', text });
    else setToken((await visitor.post<{ token: string }>(`${shop_url}/chats`, { chat_id: id, text, language })).token);
  }
  return (
    <>
      <Messages token={token} intro={words.welcome} messages={aCase?.messages ?? []} busy={aCase?.busy ?? false} />
      {aCase?.quick_replies && (
        <QuickReplies key={aCase.quick_replies.question_id} token={token} {...aCase.quick_replies} />
      )}
      {aCase?.stage === 'specialist' && <p className="quiet">{words.stages.specialist[0]}</p>}
      {aCase && <Documents token={token} aCase={aCase} />}
      {aCase && <ReturnLinks returns={aCase.returns} />}
      <Trouble error={error} />
      {(aCase?.closed || isExpired(error)) && (
        <button className="secondary" onClick={forget}>
          {words.new_chat}
        </button>
      )}
      <Composer name={shop_url} send={send} />
    </>
  );
}
