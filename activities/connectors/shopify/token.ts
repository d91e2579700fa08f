import { z } from 'zod';
import { noAnswer, ShopifyError } from './errors.ts';
import type { ShopifySettings } from './settings.ts';

const RENEW_EARLY_MS = 5 * 60_000;

const grant = z.object({ access_token: z.string().min(1), expires_in: z.number() });

/** An app made in the admin has a lasting token. One made in the Dev Dashboard buys a new one every day. */
export function tokenKeeper({ origin, access_token, client_id = '', client_secret, timeout_ms }: ShopifySettings) {
  let kept: { token: string; until: number } | undefined;
  let buying: Promise<string> | undefined;

  async function buy(): Promise<string> {
    const response = await fetch(`${origin}/admin/oauth/access_token`, {
      method: 'POST',
      redirect: 'manual',
      signal: AbortSignal.timeout(timeout_ms),
      body: new URLSearchParams({ grant_type: 'client_credentials', client_id, client_secret }),
    }).catch(noAnswer);
    const body = await response.text().catch(noAnswer);
    if (body.includes('shop_not_permitted')) throw new ShopifyError('shop_not_permitted');
    const granted = grant.safeParse(await new Response(body).json().catch(() => null)).data;
    if (!granted) throw new ShopifyError(response.status === 400 ? 'HTTP_401' : `HTTP_${response.status}`);
    kept = { token: granted.access_token, until: Date.now() + granted.expires_in * 1000 - RENEW_EARLY_MS };
    return kept.token;
  }

  return {
    async current(): Promise<string> {
      if (access_token) return access_token;
      if (kept && kept.until > Date.now()) return kept.token;
      return (buying ??= buy().finally(() => (buying = undefined)));
    },
    /** After a refusal. True if another token can be had. */
    discard(): boolean {
      kept = undefined;
      return !access_token;
    },
  };
}
