import { isDeepStrictEqual } from 'node:util';
import type { WebClient } from '@slack/web-api';
import { troubleOf } from '../../connectors/slack/api.ts';
import type { Content } from '../../connectors/slack/blocks.ts';
import type { CaseLinks } from '../../connectors/slack/index.ts';
import type { Db } from '../../db/database.ts';
import { readCardFacts } from './card-facts.ts';
import { renderCard } from './card.ts';
import type { Poster } from './poster.ts';
import { cardsOf, forgetPost, type Post } from './posts.ts';

/** Posts the approval's card if it has none, and leaves it true to the record. */
export async function showCard(poster: Poster, links: CaseLinks, approval_id: string, channel: string): Promise<Post> {
  const { db } = poster;
  if ((await cardsOf(db, approval_id)).length > 0) await rewriteCard(poster, links, approval_id);
  const [standing] = await cardsOf(db, approval_id);
  if (standing) return standing.post;

  const first = renderCard(await readCardFacts(db, approval_id), links);
  const post = await poster.toChannel({ about: approval_id, part: 'card' }, channel, first);
  await rewriteCard(poster, links, approval_id, first);
  return post;
}

/**
 * Writes until what it last wrote is what the record says. Two rewrites may reach Slack in either order, but whichever
 * came last reads the record again afterwards, so no lock is needed. Returns false if Slack would not show the photos.
 */
export async function rewriteCard(
  { db, client }: { db: Db; client: WebClient },
  links: CaseLinks,
  approval_id: string,
  written?: Content,
): Promise<boolean> {
  let with_photos = true;
  for (;;) {
    const card = renderCard(await readCardFacts(db, approval_id), links, { with_photos });
    if (isDeepStrictEqual(card, written)) return with_photos;
    try {
      await writeCard(db, client, approval_id, card);
      written = card;
    } catch (error) {
      // Slack refuses to show an upload until it has scanned it.
      if (!with_photos || troubleOf(error).code !== 'invalid_blocks') throw error;
      with_photos = false;
    }
  }
}

async function writeCard(db: Db, client: WebClient, approval_id: string, card: Content): Promise<void> {
  for (const { post, ...key } of await cardsOf(db, approval_id)) {
    await client.chat.update({ channel: post.channel, ts: post.ts, ...card, parse: 'none' }).catch((error: unknown) => {
      if (!['message_not_found', 'channel_not_found'].includes(troubleOf(error).code)) throw error;
      return forgetPost(db, key);
    });
  }
}
