// A bundle of its own, without the staff's component library, because it is opened on a phone.
import './styles.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { queryClient } from '../lib/queries.ts';
import { CasePage } from './case-page.tsx';
import { EmbeddedChat } from './embedded-chat.tsx';
import { Portal } from './portal/index.tsx';

const [, page, shop = ''] = /^\/(chat|returns)\/([^/]+)/.exec(location.pathname) ?? [];
const shop_id = decodeURIComponent(shop);
// Another link differs only in its fragment, which would not load the page anew.
addEventListener('hashchange', () => location.reload());

createRoot(document.querySelector('#root') ?? document.body).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      {page === 'chat' && <EmbeddedChat shop_id={shop_id} />}
      {page === 'returns' && <Portal shop_id={shop_id} />}
      {!page && <CasePage token={location.hash.slice(1)} />}
    </QueryClientProvider>
  </StrictMode>,
);
