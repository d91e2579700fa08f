import { createContext, type ReactNode, use, useEffect, useState } from 'react';
import type { ShopFront } from '../../../policy/contracts/customer-page.ts';
import { ApiError } from '../lib/api.ts';
import { formatsFor } from '../lib/format.ts';
import { en, type Words } from './words/en.ts';
import { hi } from './words/hi.ts';
import { nl } from './words/nl.ts';

const WORDS: Record<string, Words> = { en, nl, hi };

const ReaderContext = createContext({
  language: 'en',
  words: en,
  format: formatsFor({ locale: 'en', time_zone: 'UTC', currency: 'EUR' }),
});
export const useReader = () => use(ReaderContext);

interface Props {
  shop: ShopFront | undefined;
  /** Languages that come before the shop's own. */
  prefer?: string[];
  embedded?: boolean;
  children: ReactNode;
}

/** The shop's name and the choice of language, around everything else. */
export function Frame({ shop, prefer = [], embedded, children }: Props) {
  const [chosen, choose] = useState('');
  const tags = [chosen, ...prefer, shop?.language ?? '', ...navigator.languages];
  const language =
    tags.map((tag) => tag.toLowerCase().replace(/-.*/, '')).find((tag) => Object.hasOwn(WORDS, tag)) ?? 'en';
  const words = WORDS[language] ?? en;
  const outer = useReader();
  const format = shop ? formatsFor({ ...shop, locale: shop.locale.replace(/^[a-z]+/, language) }) : outer.format;
  useEffect(() => {
    document.documentElement.lang = language;
    if (shop) document.title = shop.name;
  }, [language, shop]);

  return (
    <ReaderContext value={{ language, words, format }}>
      <div
        className={['frame', embedded && 'embedded', shop?.colour && 'branded'].filter(Boolean).join(' ')}
        style={{ '--shop': shop?.colour } as React.CSSProperties}
      >
        <header>
          <strong>
            {shop?.logo && <img src={shop.logo} alt="" />}
            {shop?.name}
          </strong>
          <select aria-label={words.language} value={language} onChange={({ target }) => choose(target.value)}>
            {Object.entries(WORDS).map(([tag, { name }]) => (
              <option key={tag} value={tag} lang={tag}>
                {name}
              </option>
            ))}
          </select>
        </header>
        <main>
          {(shop?.sandbox || shop?.offline_model) && (
            <p className="demo">
              {shop.sandbox && words.sandbox} {shop.offline_model && words.offline_model}
            </p>
          )}
          {children}
        </main>
      </div>
    </ReaderContext>
  );
}

/** The server's own wording is English and meant for staff, so only its status is used. */
export function Trouble({ error, refused, too_many }: { error: Error | null; refused?: string; too_many?: string }) {
  const { words } = useReader();
  if (!error) return null;
  const by_status: Record<number, string | undefined> = {
    401: words.expired,
    409: words.changed,
    413: refused,
    422: refused,
    429: too_many ?? words.too_fast,
  };
  return (
    <p className="trouble" role="alert">
      {(error instanceof ApiError && by_status[error.status]) || words.unreachable}
    </p>
  );
}

export function Waiting({ error }: { error: Error | null }) {
  const { words } = useReader();
  return error ? <Trouble error={error} /> : <div className="spinner" role="status" aria-label={words.loading} />;
}
